// Everyone's body in this frame, as the package's libgatherrig has posed it.

import { Presence } from "gatherd-client";
import { type Actor, Crowd } from "gatherd-client/rig";
import { Matrix4, Quaternion, Vector3 } from "three";
import { castAvatar } from "../assets/casting";
import type { Library, ModelFile } from "../assets/library";
import type { Game } from "../game/game";
import type { Hand, Pose } from "../game/objects";

export const MATRIX_SIZE = 16;
/** Skinned models cost far more than our figure, so only the nearest players have them. */
const MODELLED_MAX = 24;
/** Whoever has one counts as this much nearer, so that nobody flickers between two looks. */
const MODELLED_HYSTERESIS_M = 3;

/** Its places are the scene's. */
export interface Body {
  playerId: number;
  name: string;
  actor: Actor;
  /** The avatar that it was posed for. Without one it is our figure. */
  file?: ModelFile;
  position: Vector3;
  /** The top of the head. */
  crown: Vector3;
  /** How far under its position it is drawn, as in a pond. */
  loweredM: number;
}

export function bodyOf(actor: Actor, file?: ModelFile): Body {
  return {
    playerId: actor.player?.id ?? 0,
    name: actor.player?.name ?? "",
    actor,
    file,
    position: new Vector3().fromArray(actor.position),
    crown: new Vector3().fromArray(actor.crown),
    loweredM: 0,
  };
}

/** Where a palm is drawn. With no rotation, the hand lies as in the T-pose. */
export function palmOf({ actor, loweredM }: Body, hand: Hand): Pose | undefined {
  const [grip, wrist] = [actor.anchor(`${hand}Grip`), actor.anchor(`${hand}Hand`)];
  if (!grip || !wrist) {
    return undefined;
  }
  const position = new Vector3().setFromMatrixPosition(new Matrix4().fromArray(grip));
  const turn = new Matrix4().extractRotation(new Matrix4().fromArray(wrist));
  position.y -= loweredM;
  return { position, rotation: new Quaternion().setFromRotationMatrix(turn).normalize() };
}

export class Bodies {
  /** Empty while there is no connection. */
  all: Body[] = [];
  own?: Body;
  /** How the player looks. A headset sets its `driver` and its `hands`. */
  self = new Presence();
  private crowd?: Crowd;
  private files = new Map<Actor, ModelFile | undefined>();

  constructor(
    private readonly game: Game,
    private readonly library: Library,
  ) {
    game.connection.opened.listen((client) => {
      this.crowd = new Crowd(client, library.rig, {
        avatarOf: (actor) => this.files.get(actor)?.avatar,
        fittingOf: (thing) => {
          const { items, cosmetics } = game.catalog;
          return library.peek(("owned" in thing ? cosmetics : items).get(thing.id)?.asset)?.fitting;
        },
      });
      this.self = this.crowd.self;
    });
    game.connection.on("synced", () => library.forgetFailures());
    library.loaded.listen(() => this.crowd?.redress());
    game.recast.listen(() => this.crowd?.redress());
  }

  update(elapsedS: number): void {
    const { game, crowd, self } = this;
    this.files = this.cast();
    this.all = [];
    if (crowd && game.client) {
      self.position.set(game.pilot.position.toArray());
      self.velocity.set(game.pilot.velocity.toArray());
      self.yaw = game.pilot.yaw;
      self.drawn = game.drawn;
      crowd.update(elapsedS, game.surroundings.origin.toArray());
      this.all = [...crowd.actors.values()].map((actor) => bodyOf(actor, this.files.get(actor)));
    }
    this.own = this.all.find(({ playerId }) => playerId === game.self?.id);
  }

  /** By where everyone stood in the last frame. */
  private cast(): Map<Actor, ModelFile | undefined> {
    const { avatars } = this.game.catalog;
    const here = this.own?.position;
    if (!here || avatars.length === 0) {
      return new Map();
    }
    const away = ({ position, file }: Body) =>
      position.distanceTo(here) - (file ? MODELLED_HYSTERESIS_M : 0);
    // A headset looks out through our figure, whose head can be left off.
    const isWorn = (body: Body) => body === this.own && this.self.driver === "hands";
    return new Map(
      this.all
        .filter((body) => !isWorn(body))
        .sort((a, b) => away(a) - away(b))
        .slice(0, MODELLED_MAX)
        .map(({ actor }) => [
          actor,
          this.library.peek(actor.player ? castAvatar(avatars, actor.player) : undefined),
        ]),
    );
  }
}
