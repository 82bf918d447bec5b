// What can be done with the shared object in the player's hand, and the offers of others.

import type { Player, SharedObject } from "gatherd-client";
import { Vector3 } from "three";
import type { Game } from "../game/game";
import { OFFER_MS } from "../game/objects";
import type { Notices, Question } from "./notices";
import { titled } from "./words";

/** Of a throw that is aimed at nothing. */
const THROW_AHEAD_M = 6;
const GIVE_WITHIN_M = 6;

export class Carrying {
  /** The one that the next click or tap throws. */
  private aimedId?: number;

  constructor(
    private readonly game: Game,
    private readonly notices: Notices,
  ) {
    const topicOf = (id: number) => `object ${id}`;
    game.connection.on("objectOffered", ({ id, ownerId, kind }) => {
      const text = `${game.nameOf(ownerId)} holds out: ${titled(kind)}`;
      const run = () => game.objects.fetch(id);
      notices.ask(topicOf(id), text, { label: "Take it", tone: "main", run }, OFFER_MS);
    });
    for (const type of ["objectOwned", "objectLeft"] as const) {
      game.connection.on(type, ({ id }) => {
        this.aimedId = id === this.aimedId ? undefined : this.aimedId;
        if (notices.questions.some(({ topic }) => topic === topicOf(id))) {
          notices.withdraw(topicOf(id));
        }
      });
    }
  }

  get object(): SharedObject | undefined {
    return this.game.objects.lastTaken;
  }

  get isAiming(): boolean {
    return this.object !== undefined && this.object.id === this.aimedId;
  }

  /** It is shown for as long as something is held. */
  get bar(): Question | undefined {
    const { object, isAiming } = this;
    const aim = () => {
      this.aimedId = isAiming ? undefined : object?.id;
      this.game.changed.emit();
    };
    return (
      object && {
        topic: "held",
        text: isAiming ? "Where to?" : titled(object.kind),
        actions: [
          { label: "Throw", pressed: isAiming, run: aim },
          { label: "Give", run: () => this.give() },
          { label: "Drop", run: () => this.drop() },
        ],
      }
    );
  }

  /** At a place in the world, or else ahead. */
  throw(place?: Vector3): void {
    const { pilot, objects } = this.game;
    const ahead = new Vector3().setFromCylindricalCoords(THROW_AHEAD_M, pilot.yaw, 0);
    if (this.object) {
      objects.throwTo(this.object.id, place ?? ahead.add(pilot.position));
    }
  }

  /** To a player, or else to the nearest. */
  give(playerId = this.nearestPlayer()?.id): void {
    const { object, game, notices } = this;
    if (object && playerId !== undefined) {
      const told = `You hold it out to ${game.nameOf(playerId)}.`;
      game.objects.offer(object.id, playerId, () => notices.tell("plain", told));
    } else if (object) {
      notices.tell("trouble", "Nobody is near enough to take it.");
    }
  }

  drop(): void {
    if (this.object) {
      this.game.objects.drop(this.object.id);
    }
  }

  private nearestPlayer(): Player | undefined {
    const away = ({ position }: Player) =>
      this.game.pilot.position.distanceTo(new Vector3(...position));
    const near = this.game.client?.world.players.filter((each) => away(each) <= GIVE_WITHIN_M);
    return near?.sort((a, b) => away(a) - away(b))[0];
  }
}
