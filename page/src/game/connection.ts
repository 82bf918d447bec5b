// The way to the server. A client heals its own link, but one that was refused or kicked is closed
// for good. This outlasts clients, and passes on the events of each.

import { type Client, connect, type Events, GatherError } from "gatherd-client";
import type { Profile } from "./profile";
import { Signal } from "./signal";

const RETRY_MS = 2000;
/** A client retries these only once it has been in. The server may just not be up yet. */
const PASSING = ["unreachable", "closed", "timeout", "shutdown", "storage"];

/** A pin would add nothing, since the page's own code comes from the same server. */
const NO_PINS = { getItem: () => null, setItem: () => undefined };

export interface Status {
  state: "outside" | "joining" | "playing" | "reconnecting" | "closed";
  /** Why the last connection ended, as a stable word and as a sentence. */
  reason: string;
  message: string;
}

export class Connection {
  client?: Client;
  status: Status = { state: "outside", reason: "", message: "" };
  readonly changed = new Signal();
  /** A new client, before any of its events. */
  readonly opened = new Signal<Client>();
  /** Given with the next login, and never stored. */
  invite = "";
  ticket = "";
  private attempt = 0;

  constructor(private readonly profile: Profile) {
    this.on("synced", () => this.set("playing"));
    this.on("disconnected", ({ reason, message, retryMs }) => {
      this.set(retryMs > 0 ? "reconnecting" : "closed", reason, message);
    });
  }

  get playing(): boolean {
    return this.status.state === "playing" && this.client?.state === "synced";
  }

  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void {
    this.opened.listen((client) => {
      client.on(type, (event) => client === this.client && listener(event));
    });
  }

  /** Leaves first, if need be. */
  join(): void {
    this.leave();
    this.set("joining");
    void this.keepTrying(this.attempt);
  }

  leave(): void {
    this.attempt++;
    void this.client?.close();
    this.client = undefined;
    this.set("outside");
  }

  private async keepTrying(attempt: number): Promise<void> {
    while (attempt === this.attempt) {
      const outcome = await this.connect();
      if (attempt !== this.attempt) {
        return outcome instanceof GatherError ? undefined : outcome.close();
      }
      if (!(outcome instanceof GatherError)) {
        this.client = outcome;
        this.opened.emit(outcome);
        return;
      }
      if (!PASSING.includes(outcome.reason)) {
        this.set("closed", outcome.reason, outcome.message);
        return;
      }
      this.set("joining", outcome.reason, outcome.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  private async connect(): Promise<Client | GatherError> {
    const { name, avatar, leftHanded, password, hasJoined } = this.profile.choices;
    const { invite, ticket } = this;
    // A login that says nothing of looks keeps those that the server has, from whichever device.
    const looks = hasJoined ? {} : { avatar, leftHanded };
    const options = { name, ...looks, password, invite, ticket, storage: NO_PINS };
    try {
      return await connect(new URL("ws", location.href), { ...options, key: this.profile.key });
    } catch (error) {
      return error instanceof GatherError ? error : new GatherError("page", String(error));
    }
  }

  private set(state: Status["state"], reason = "", message = ""): void {
    this.status = { state, reason, message };
    this.changed.emit();
  }
}
