// The game as this player has it: the latest of what the server has said, and what they can ask of
// it. It knows nothing of the screen, and keeps what it last knew through an outage.

import * as Gather from "gatherd-client";
import { Box3, Vector3 } from "three";
import { type Asset, fetchAssets } from "../assets/listing";
import { Catalog } from "./catalog";
import { Connection } from "./connection";
import { Level } from "./level";
import { Motion } from "./motion";
import { SharedObjects } from "./objects";
import { Pilot } from "./pilot";
import { type Choices, Profile } from "./profile";
import { Signal } from "./signal";
import { Surroundings } from "./surroundings";
import type { Ground } from "./walking";

/** Each is well within the server's own reach. */
const REACH_M = { resource: 1.15, fishing: 3.4, groundItem: 0.7, fixture: 1.5, player: 2.5 };

const STATE_EVENTS = [
  "serverSettings",
  "placed",
  "bagUpdated",
  "bankUpdated",
  "skillUpdated",
  "shopOpened",
  "shopStock",
  "shopClosed",
  "tradeOpened",
  "tradeUpdated",
  "tradeAccepted",
  "tradeClosed",
] as const;

/** The server reports its own refusals. These it never heard of. */
const UNHEARD: Partial<Record<string, string>> = {
  notJoined: "You are not connected.",
  busy: "The connection is busy. Try again.",
  disconnected: "The connection ended before the server answered.",
};

type Fields<Type extends keyof Gather.Requests> =
  Gather.Requests[Type] extends Record<string, never> ? [] : [fields: Gather.Requests[Type]];

export class Game {
  readonly profile = new Profile();
  readonly connection = new Connection(this.profile);
  readonly surroundings = new Surroundings(this.connection);
  readonly pilot = new Pilot();
  readonly motion = new Motion(this);
  readonly level = new Level();
  readonly objects = new SharedObjects(this);
  /** Any of the state below, or the connection's. */
  readonly changed = new Signal();
  /** A sentence on why something was not done. */
  readonly refused = new Signal<string>();
  /** The catalog is a new one. */
  readonly recast = new Signal();
  /** The player has walked up to a bank, a store or a station. */
  readonly reached = new Signal<Gather.Fixture>();

  catalog = new Catalog();
  session?: Gather.Session;
  space?: Gather.Space;
  self?: Gather.Player;
  bag: Gather.Stack[] = [];
  bank: Gather.Stack[] = [];
  skills: Gather.Skill[] = [];
  trade?: Gather.Trade;
  shop?: Gather.Shop;
  drawn = false;
  trackingShown = true;

  /** Undefined until the server has first been asked. */
  private assets?: Asset[];
  private isCatalogStale = false;
  private isRefreshDue = false;

  constructor() {
    const { connection } = this;
    connection.changed.listen(() => this.changed.emit());
    STATE_EVENTS.forEach((type) => connection.on(type, () => this.refreshSoon()));
    for (const type of ["playerUpdated", "equipmentUpdated", "cosmeticsUpdated"] as const) {
      connection.on(type, ({ id }) => id === this.self?.id && this.refreshSoon());
    }
    connection.on("catalog", () => this.recatalogSoon());
    connection.on("cosmeticOwned", () => this.recatalogSoon());
    connection.on("placed", ({ position, yaw }) => {
      this.pilot.place(position, yaw);
      this.enterSpace();
    });
    // Moves are still on their way when someone catches an object.
    connection.on("requestRefused", ({ request, message }) => {
      if (request !== "moveObject") {
        this.refused.emit(message);
      }
    });
    this.level.changed.listen(() => this.surroundings.renew());
    connection.on("synced", () => this.arrive());
    void this.listAssets();
  }

  /** Undefined unless the player is in the world. */
  get client(): Gather.Client | undefined {
    return this.connection.playing ? this.connection.client : undefined;
  }

  /** Undefined until the space's collision mesh has loaded. */
  get ground(): Ground | undefined {
    const { space, level } = this;
    const bounds = space && new Box3(new Vector3(...space.min), new Vector3(...space.max));
    return bounds && !level.walls.isAwaited ? { bounds, walls: level.walls.made } : undefined;
  }

  /** Resolves to whether it was done. If not, `refused` has said why. */
  async request<Type extends keyof Gather.Requests>(
    type: Type,
    ...fields: Fields<Type>
  ): Promise<boolean> {
    return (await this.ask((client) => client.request(type, ...fields))) !== undefined;
  }

  /** Calls a script's function. It resolves to undefined if that was refused. */
  call(name: string, args?: unknown): Promise<{ result: unknown } | undefined> {
    return this.ask((client) => client.call(name, args));
  }

  /** How many the bag holds. */
  count(itemId: string | null): number {
    return this.bag.reduce((sum, stack) => sum + (stack.itemId === itemId ? stack.quantity : 0), 0);
  }

  levelIn(skillId: string | null): number {
    return this.skills.find(({ id }) => id === skillId)?.level ?? 1;
  }

  nameOf(playerId: number): string {
    return this.connection.client?.world.player(playerId)?.name ?? "Somebody";
  }

  // --- Each of these walks up to something first. ---

  approach<Thing extends { position: Gather.Vector3 }>(
    thing: Thing | null | undefined,
    reachM: number,
    use: (thing: Thing) => unknown,
  ): void {
    if (thing) {
      this.pilot.goTo(thing.position, reachM, () => void use(thing));
    } else {
      this.refused.emit(this.client ? "That is no longer there." : "You are not connected.");
    }
  }

  gather(resourceId: number): void {
    const resource = this.client?.world.resource(resourceId);
    const isFishing = this.catalog.kinds.get(resource?.kind ?? "")?.type === "fishing_spot";
    this.approach(resource, isFishing ? REACH_M.fishing : REACH_M.resource, () =>
      this.request("resourceGather", { resourceId }),
    );
  }

  pickUp(groundItemId: number): void {
    const pile = this.client?.world.groundItems.find(({ id }) => id === groundItemId);
    this.approach(pile, REACH_M.groundItem, () => this.request("pickUpItem", { groundItemId }));
  }

  /** `use` takes the place of what the fixture is usually for. */
  useFixture(fixtureId: number, use?: () => unknown): void {
    const fixture = this.client?.world.fixtures.find(({ id }) => id === fixtureId);
    const usual = (found: Gather.Fixture) =>
      found.type === "door" ? this.request("useDoor", { fixtureId }) : this.reached.emit(found);
    this.approach(fixture, REACH_M.fixture, use ?? usual);
  }

  askToTrade(playerId: number, asked?: () => void): void {
    this.approach(this.client?.world.player(playerId), REACH_M.player, async () => {
      if (await this.request("tradeRequest", { playerId })) {
        asked?.();
      }
    });
  }

  // --- What the player chooses, which outlasts a connection. ---

  async setLooks(looks: Partial<Pick<Choices, "avatar" | "leftHanded">>): Promise<void> {
    const { self, profile } = this;
    profile.choose(looks);
    this.changed.emit();
    if (self && this.client) {
      const { avatar, leftHanded } = profile.choices;
      await this.request("setAppearance", { avatar, leftHanded, height: self.height });
    }
  }

  toggleDrawn(): void {
    this.drawn = !this.drawn;
    this.applySwitches();
  }

  toggleTracking(): void {
    this.trackingShown = !this.trackingShown;
    this.applySwitches();
  }

  /** Asks the server for its files. If that fails, the last list holds. */
  async listAssets(): Promise<void> {
    const assets = await fetchAssets().catch(() => this.assets ?? []);
    if (JSON.stringify(assets) !== JSON.stringify(this.assets)) {
      this.setAssets(assets);
    }
  }

  private setAssets(assets?: Asset[]): void {
    this.assets = assets;
    this.catalog = new Catalog(assets, this.connection.client?.world);
    this.enterSpace();
    this.surroundings.renew();
    this.recast.emit();
    this.changed.emit();
  }

  private enterSpace(): void {
    const world = this.connection.client?.world;
    this.space = world?.spaces.get(world.session.space ?? "") ?? this.space;
    if (this.space) {
      this.level.enter(this.space, this.assets);
    }
  }

  private async ask<T>(
    send: (client: Gather.Client) => Promise<T>,
  ): Promise<{ result: T } | undefined> {
    try {
      if (!this.client) {
        throw new Gather.GatherError("notJoined", "");
      }
      return { result: await send(this.client) };
    } catch (error) {
      const why =
        error instanceof Gather.GatherError ? UNHEARD[error.reason] : (error as Error).message;
      if (why) {
        this.refused.emit(why);
      }
      return undefined;
    }
  }

  private arrive(): void {
    this.isCatalogStale = true;
    this.refresh();
    const { name, avatar, leftHanded } = this.self ?? this.profile.choices;
    this.profile.choose({ name, avatar, leftHanded, hasJoined: true });
    this.applySwitches();
    // A restart may have brought other files.
    void this.listAssets();
  }

  private applySwitches(): void {
    this.client?.setDrawn(this.drawn);
    this.client?.showTracking(this.trackingShown);
    this.changed.emit();
  }

  private recatalogSoon(): void {
    this.isCatalogStale = true;
    this.refreshSoon();
  }

  /** Events come in bursts, and one reading serves them all. */
  private refreshSoon(): void {
    if (!this.isRefreshDue) {
      this.isRefreshDue = true;
      queueMicrotask(() => this.refresh());
    }
  }

  private refresh(): void {
    this.isRefreshDue = false;
    const world = this.client?.world;
    this.trade = world?.trade ?? undefined;
    this.shop = world?.shop ?? undefined;
    if (world) {
      this.session = world.session;
      this.self = world.self ?? undefined;
      this.bag = world.bag;
      this.bank = world.bank;
      this.skills = world.skills.ids().flatMap((id) => world.skills.get(id) ?? []);
      if (this.isCatalogStale) {
        this.isCatalogStale = false;
        this.setAssets(this.assets);
      }
    }
    this.changed.emit();
  }
}
