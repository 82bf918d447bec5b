// An actor for everyone in range, and for the player at this end.
import type { Client } from "../client.js";
import { Presence } from "../pose.js";
import type { Actor, FittingOf } from "./actor.js";
import type { Avatar } from "./files.js";
import type { Rig } from "./rig.js";

const PHASE_SECONDS = 0.37; // from one player id to the next

/** Which files play the players and their things. */
export interface Casting {
  /** It is asked in each frame. Without an avatar, the actor is the standard figure. */
  avatarOf?(actor: Actor): Avatar | null | undefined;
  /** It is asked when a player changes what they have, and after `redress`. */
  fittingOf?: FittingOf;
}

export class Crowd {
  /** By player id. */
  readonly actors = new Map<number, Actor>();
  /** How the player at this end looks. Fill it in before each update. */
  readonly self = new Presence();
  readonly #client: Client;
  readonly #rig: Rig;
  readonly #casting: Casting;
  readonly #changed = new Set<number>();
  #selfId = 0;

  constructor(client: Client, rig: Rig, casting: Casting = {}) {
    this.#client = client;
    this.#rig = rig;
    this.#casting = casting;
    for (const type of ["playerEntered", "playerLeft", "playerUpdated"] as const) {
      client.on(type, ({ id }) => this.#changed.add(id));
    }
    for (const type of ["equipmentUpdated", "cosmeticsUpdated"] as const) {
      client.on(type, ({ id }) => this.#changed.add(id));
    }
    for (const type of ["gatheringToolShow", "gatheringToolHide"] as const) {
      client.on(type, ({ playerId }) => this.#changed.add(playerId));
    }
    for (const type of ["gatheringStarted", "gatheringStopped"] as const) {
      client.on(type, () => this.#changed.add(this.#selfId));
    }
    for (const type of ["synced", "disconnected", "catalog"] as const) {
      client.on(type, () => this.redress());
    }
    this.redress();
  }

  /** Dresses everyone anew at the next update. Call it when an item's file has loaded. */
  redress(): void {
    const { players, session } = this.#client.world;
    this.#selfId = session.playerId;
    for (const id of [this.#selfId, ...this.actors.keys(), ...players.map(({ id }) => id)]) {
      this.#changed.add(id);
    }
  }

  /** Poses everyone. Call it in each frame, with the seconds since the last. */
  update(seconds: number, origin?: ArrayLike<number>): void {
    for (const id of this.#changed) {
      this.#changed.delete(id);
      this.#dress(id);
    }
    for (const [id, actor] of this.actors) {
      const isSelf = id === this.#selfId;
      const presence = isSelf ? this.self : this.#client.present(id);
      if (presence) {
        actor.avatar = this.#casting.avatarOf?.(actor) ?? null;
        if (!isSelf) {
          this.#client.presentFace(id, actor.face);
        }
        actor.pose(presence, seconds, origin);
      }
    }
  }

  #dress(id: number): void {
    const { world } = this.#client;
    const player = world.player(id);
    if (!player) {
      this.actors.delete(id);
      return;
    }
    const actor = this.actors.get(id) ?? this.#rig.actor(id * PHASE_SECONDS);
    this.actors.set(id, actor);
    actor.dress(player, world, this.#casting.fittingOf);
  }
}
