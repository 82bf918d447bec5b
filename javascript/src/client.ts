// The client: it polls the core when a packet or a deadline comes, and turns what that reports
// into events and settled promises.
import { randomBytes } from "@noble/hashes/utils.js";
import { Core } from "./core.js";
import { type Events, GatherError, type Requests } from "./events.js";
import type { NoFields, Quaternion, Vector3 } from "./generated/types.js";
import { Link } from "./link.js";
import type { Kept } from "./module.js";
import { KEY_SIZE, loadKeys, type Options, socketUrl } from "./options.js";
import { type Body, Face, type Hands, Presence } from "./pose.js";
import { World } from "./world.js";

// GatherState and GatherResult.
const STATES = ["connecting", "joined", "synced", "waiting", "leaving", "closed"] as const;
const RESULTS = ["ok", "skipped", "invalid", "notJoined", "busy", "memory", "system"] as const;

// The core shows others as they were at its last poll, so a frame needs a recent one.
const PRESENT_AGE_MAX_MS = 4;

type Reported = {
  [Type in keyof Events]: { type: Type; value: Events[Type]; requestId: number };
}[keyof Events];

/** What the voice needs of a client. */
interface Native {
  core: Core;
  pointer: number;
  poll(): void;
  pollForFrame(): void;
  afterPoll?: () => void;
}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/**
 * Joins the world at a `ws://` or `wss://` address, or at that of its page. It resolves once the
 * catalog, the player's items and all in range have arrived. Listeners that are added at once
 * still hear of all that.
 */
export function connect(address: string | URL, options: Options): Promise<Client> {
  return Client.connect(address, options);
}

export class Client {
  readonly world: World;
  /** @internal */
  readonly native: Native;
  readonly #core: Core;
  readonly #client: number;
  readonly #listeners = new Map<string, Set<(value: never) => void>>();
  readonly #waiters = new Map<number, Waiter>(); // by request id
  readonly #presences = new Map<number, Presence>(); // by player id
  readonly #shown: Record<"presence" | "body" | "hands" | "face", Kept>; // what the core fills in
  readonly #events: Reported[] = [];
  #joining: Waiter | undefined;
  #holdsEvents = true; // until the caller of `connect` has had the chance to listen
  #lastRequestId = 0;
  #polledMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueMs = Infinity;

  private constructor(core: Core, client: number) {
    this.#core = core;
    this.#client = client;
    this.world = new World(core, client);
    const blank = new Presence();
    this.#shown = {
      presence: core.keep(blank.data.bytes),
      body: core.keep(blank.body.data.bytes),
      hands: core.keep(blank.hands.data.bytes),
      face: core.keep(new Face().data.bytes),
    };
    this.native = {
      core,
      pointer: client,
      poll: () => this.#poll(),
      pollForFrame: () => this.#pollForFrame(),
    };
  }

  /** @internal */
  static async connect(address: string | URL, options: Options): Promise<Client> {
    const url = socketUrl(address);
    const keys = loadKeys(url, options);
    const core = new Core();
    await core.start(new Link(core, () => client.#poll()).imports());
    const pointer = core.scope(() =>
      core.exports.link_create_client(
        core.lendValue({ ...options, server: url.href }),
        core.lend(keys.key),
        core.lend(keys.pins),
        keys.pins.length / KEY_SIZE,
        core.lend(randomBytes(KEY_SIZE)),
      ),
    );
    if (pointer === 0) {
      throw new TypeError("The options need a name, a height from 0.5 to 2.5, and a short avatar.");
    }
    const client = new Client(core, pointer);
    await new Promise((resolve, reject) => {
      client.#joining = { resolve, reject };
      client.#poll();
    });
    setTimeout(() => {
      client.#holdsEvents = false;
      client.#emit();
    });
    try {
      keys.pin(client.world.session.serverKey);
    } catch (error) {
      await client.close();
      throw error;
    }
    return client;
  }

  get state(): (typeof STATES)[number] {
    return STATES[this.#core.exports.state_of_connection(this.#client)] ?? "closed";
  }

  /** Returns a function that stops listening. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** The next event of this type that `matches`. It rejects if the client closes for good first. */
  once<Type extends keyof Events>(
    type: Type,
    matches: (event: Events[Type]) => boolean = () => true,
  ): Promise<Events[Type]> {
    return new Promise((resolve, reject) => {
      if (this.state === "closed" && this.#events.length === 0) {
        throw new GatherError("closed", "The client is closed.");
      }
      const stop = this.on(type, (event) => {
        if (matches(event)) {
          stop();
          stopAtEnd();
          resolve(event);
        }
      });
      const stopAtEnd = this.on("disconnected", ({ reason, message, retryMs }) => {
        if (retryMs === 0) {
          reject(new GatherError(reason, message));
        }
      });
    });
  }

  /**
   * Asks something of the game. It resolves once that is done and on the server's disk, and rejects
   * with a GatherError if it is refused. If the connection ends first, it rejects with the reason
   * "disconnected", and the request may or may not have been carried out.
   */
  async request<Type extends keyof Requests>(
    type: Type,
    ...[fields]: Requests[Type] extends NoFields ? [] : [fields: Requests[Type]]
  ): Promise<void> {
    await this.#request(type, fields);
  }

  /** Calls a function that the game's scripts declare with `gather.rpc`. It fails as a request does. */
  call(name: string, args?: unknown): Promise<unknown> {
    return this.#request("call", { name, args });
  }

  // Each of the next six says whether it was taken. It is not while the client is away or busy,
  // and a pose is not until one is due. Values that make no sense throw a TypeError.

  /** Sends a game's own JSON to its scripts, to everyone in range, or to one player. */
  send(
    topic: string,
    data?: unknown,
    {
      to = "server",
      reliable = true,
    }: { to?: "server" | "near" | number; reliable?: boolean } = {},
  ): boolean {
    const whom = BigInt(to === "server" ? 0 : to === "near" ? -1 : to);
    return this.#act("send", (core, client) =>
      core.exports.gather_send_message(
        client,
        whom,
        core.lendText(topic),
        core.lendJson(data),
        Number(reliable),
      ),
    );
  }

  /** Says where the player stands. The server answers a move that it refuses with "placed". */
  move(position: ArrayLike<number>, yaw = this.world.self?.yaw ?? 0): boolean {
    return this.#act("move", (core, client) =>
      core.exports.gather_move(client, core.lend(Float64Array.from(exactly(3, position))), yaw),
    );
  }

  /** Says where an object that the player owns is now. */
  moveObject(id: number, position: ArrayLike<number>, rotation: ArrayLike<number>): boolean {
    return this.#act("moveObject", (core, client) =>
      core.exports.gather_move_object(
        client,
        id,
        core.lend(Float64Array.from(exactly(3, position))),
        core.lend(Float32Array.from(exactly(4, rotation))),
      ),
    );
  }

  /** Call it every frame: it sends 30 a second. */
  sendBody(body: Body): boolean {
    return this.#act("sendBody", (core, client) =>
      core.exports.gather_send_body(client, core.lend(body.data), 0n),
    );
  }

  /** Likewise, but they are sent only while no body is. */
  sendHands(hands: Hands): boolean {
    return this.#act("sendHands", (core, client) =>
      core.exports.gather_send_hands(client, core.lend(hands.pack())),
    );
  }

  /** Call it every frame. Others see a neutral face a second after the last. */
  sendFace(face: Face): boolean {
    return this.#act("sendFace", (core, client) =>
      core.exports.gather_send_face(client, core.lend(face.data)),
    );
  }

  /** Tracking is lost, so others show their own animation until the next body. */
  loseBody(): void {
    this.#core.exports.gather_lose_body(this.#client);
    this.#schedule();
  }

  /** For a game that sends no hands: whether a weapon, fists or a spell are out. */
  setDrawn(drawn: boolean): void {
    this.#core.exports.gather_set_drawn(this.#client, Number(drawn));
    this.#schedule();
  }

  /** While a menu is open, others are sent no tracking. */
  setMenuOpen(open: boolean): void {
    this.#core.exports.gather_set_menu_open(this.#client, Number(open));
    this.#schedule();
  }

  /** While it is off, everyone's driver here is "animation". Sending goes on. */
  showTracking(shown: boolean): void {
    this.#core.exports.gather_show_tracking(this.#client, Number(shown));
  }

  /** Names up to 8 players to receive at full rate from afar. It replaces the last list. */
  follow(playerIds: readonly number[]): void {
    this.#act("follow", (core, client) =>
      core.exports.gather_follow(client, core.lend(Uint32Array.from(playerIds)), playerIds.length),
    );
  }

  /** Asks for less than the server's budget for poses. 0 takes the limit off. */
  setBudget(kbitPerSecond: number): void {
    this.#act("setBudget", (core, client) => core.exports.gather_set_budget(client, kbitPerSecond));
  }

  /** Replaces the ticket for every later login. */
  setTicket(ticket: string): void {
    this.#act("setTicket", (core, client) =>
      core.exports.gather_set_ticket(client, core.lendText(ticket)),
    );
  }

  /** How another player looks now; null if out of range. Each call for them refills one object. */
  present(playerId: number): Presence | null {
    this.#pollForFrame();
    const shown = this.#shown;
    const { exports } = this.#core;
    if (
      !exports.gather_present(
        this.#client,
        playerId,
        shown.presence.at,
        shown.body.at,
        shown.hands.at,
      )
    ) {
      return null;
    }
    let presence = this.#presences.get(playerId);
    if (!presence) {
      this.#presences.set(playerId, (presence = new Presence()));
    }
    shown.presence.copyTo(presence.data.bytes);
    if (presence.driver === "body") {
      shown.body.copyTo(presence.body.data.bytes);
    } else if (presence.driver === "hands") {
      shown.hands.copyTo(presence.hands.data.bytes);
      presence.hands.unpack();
    }
    return presence;
  }

  /** Another player's face now, neutral if they send none or are far; null if out of range. */
  presentFace(playerId: number, face = new Face()): Face | null {
    this.#pollForFrame();
    if (!this.#core.exports.gather_face(this.#client, playerId, this.#shown.face.at)) {
      return null;
    }
    this.#shown.face.copyTo(face.data.bytes);
    return face;
  }

  /** Where to draw a shared object now; null if it is out of range. */
  presentObject(id: number): { position: Vector3; rotation: Quaternion } | null {
    this.#pollForFrame();
    const core = this.#core;
    const [position, rotation] = [new Float64Array(3), new Float32Array(4)];
    return core.scope(() => {
      const at = [core.lend(position), core.lend(rotation)] as const;
      if (!core.exports.gather_present_object(this.#client, id, ...at)) {
        return null;
      }
      core.copy(at[0], position);
      core.copy(at[1], rotation);
      return {
        position: [...position] as unknown as Vector3,
        rotation: [...rotation] as unknown as Quaternion,
      };
    });
  }

  /** Leaves for good, after the requests already made. */
  async close(): Promise<void> {
    if (this.state !== "closed") {
      const closed = this.once("disconnected", ({ retryMs }) => retryMs === 0);
      this.#core.exports.gather_leave(this.#client);
      this.#schedule();
      await closed;
    }
  }

  #request(type: string, fields: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const core = this.#core;
      const id = ++this.#lastRequestId;
      const result = core.read(() =>
        core.exports.requests_send(this.#client, core.lendText(type), core.lendValue(fields), id),
      ) as number | string;
      if (typeof result === "string") {
        throw new TypeError(`${type}: ${result}`);
      }
      if (!this.#check(type, result)) {
        throw new GatherError(RESULTS[result] ?? "system", this.#describe(type, result));
      }
      this.#waiters.set(id, { resolve, reject });
    });
  }

  #act(name: string, call: (core: Core, client: number) => number): boolean {
    return this.#check(
      name,
      this.#core.scope(() => call(this.#core, this.#client)),
    );
  }

  #check(name: string, result: number): boolean {
    this.#schedule();
    if (RESULTS[result] === "invalid") {
      throw new TypeError(this.#describe(name, result));
    }
    return RESULTS[result] === "ok";
  }

  #describe(name: string, result: number): string {
    return `${name}: ${this.#core.text(this.#core.exports.gather_result_text(result))}`;
  }

  #pollForFrame(): void {
    if (performance.now() - this.#polledMs > PRESENT_AGE_MAX_MS) {
      this.#poll();
    }
  }

  #poll(): void {
    const core = this.#core;
    this.#polledMs = performance.now();
    const events = core.read(() => core.exports.events_poll(this.#client)) as Reported[];
    this.native.afterPoll?.();
    this.#schedule();
    if (events.length > 0) {
      // Listeners run after this call, never inside one of the game's, and before any promise.
      queueMicrotask(() => this.#emit());
    }
    for (const event of events) {
      this.#events.push(event);
      this.#settle(event);
    }
  }

  /** Sees to it that the core is polled by its next deadline. */
  #schedule(): void {
    if (this.state === "closed") {
      clearTimeout(this.#timer);
      return;
    }
    const delayMs = this.#core.exports.gather_timeout_ms(this.#client);
    if (performance.now() + delayMs < this.#dueMs - 1) {
      clearTimeout(this.#timer);
      this.#dueMs = performance.now() + delayMs;
      this.#timer = setTimeout(() => {
        this.#dueMs = Infinity;
        this.#poll();
      }, delayMs);
    }
  }

  #settle({ type, value, requestId }: Reported): void {
    const waiter = this.#waiters.get(requestId);
    if (type === "requestDone" || type === "callResult") {
      waiter?.resolve(type === "callResult" ? value.result : undefined);
      this.#waiters.delete(requestId);
    } else if (type === "requestRefused") {
      waiter?.reject(new GatherError(value.reason, value.message));
      this.#waiters.delete(requestId);
    } else if (type === "playerLeft") {
      this.#presences.delete(value.id);
    } else if (type === "synced") {
      this.#joining?.resolve(undefined);
    } else if (type === "disconnected") {
      if (value.retryMs === 0) {
        this.#joining?.reject(new GatherError(value.reason, value.message));
      }
      for (const each of this.#waiters.values()) {
        each.reject(new GatherError("disconnected", value.message));
      }
      this.#waiters.clear();
    }
  }

  #emit(): void {
    for (const { type, value } of this.#holdsEvents ? [] : this.#events.splice(0)) {
      for (const listener of [...(this.#listeners.get(type) ?? [])]) {
        try {
          listener(value as never);
        } catch (error) {
          // It is reported as uncaught, and costs the other listeners nothing.
          queueMicrotask(() => {
            throw error;
          });
        }
      }
    }
  }
}

function exactly(count: number, numbers: ArrayLike<number>): ArrayLike<number> {
  if (numbers.length !== count) {
    throw new TypeError(`An array of ${count} numbers is needed.`);
  }
  return numbers;
}
