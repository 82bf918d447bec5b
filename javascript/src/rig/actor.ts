// One body as it is shown. wasm/rig/actor.c does the work, and gives each frame as floats: the
// count of things, the position, the crown, the bones, the morph weights, and for each thing its
// place among the wears, how it is carried, and its matrix.
import type { Cosmetic, Item, Player } from "../generated/types.js";
import { Face, type Presence } from "../pose.js";
import type { World } from "../world.js";
import type { Avatar, Fitting } from "./files.js";
import type { RigModule } from "./module.js";

// CannedAction and GatherRigCarry.
const ACTIONS = ["idle", "guard", "swing", "fish", "pick", "rest"] as const;
const CARRIES = ["worn", "held", "sheathed", "nocked"] as const;

const FLOAT_SIZE = 4;
const MATRIX_SIZE = 16;
const LOCAL_SIZE = 10;
const FIGURE_BONES = 20;
const BONES_AT = 7;
const THING_SIZE = 2 + MATRIX_SIZE;
const NO_ORIGIN = [0, 0, 0];

export type Action = (typeof ACTIONS)[number];
export type FittingOf = (thing: Item | Cosmetic) => Fitting | null | undefined;

/** Something to draw on an actor. */
export interface Thing {
  /** Of an item or a cosmetic. It is "arrow" for a nocked arrow that is no item. */
  id: string;
  cosmetic: boolean;
  carry: (typeof CARRIES)[number];
  /** Where the scene of its file goes. */
  matrix: Float32Array;
}

/** An item or a cosmetic that an actor has on. */
export interface Wear {
  /** The tool is the one that is shown while gathering. */
  role: "equipment" | "tool" | "cosmetic";
  id: string;
  slot: string;
  /** What a tracked player's grip calls that slot. */
  slotNumber?: number;
  weaponType?: string;
  twoHanded?: boolean;
  /** Without one, the model is taken to be made for the standard figure, and grows with the avatar. */
  fitting?: Fitting | null;
}

/** `pose` refills its arrays. Places are in metres from the origin that `pose` was given. */
export class Actor {
  /** Whom it shows, as they were when it was last dressed. */
  player: Player | null = null;
  /** The file that it wears from the next pose on. Null is the standard figure. */
  avatar: Avatar | null = null;
  /** In metres. With 0, the avatar is 1.6 m tall. */
  height = 0;
  leftHanded = false;
  /** What the canned animation does, while nothing is tracked. The legs follow the velocity. */
  action: Action = "idle";

  driver: Presence["driver"] = "animation";
  drawn = false;
  yaw = 0;
  position: Float32Array = new Float32Array(3);
  /** The top of the head. */
  crown: Float32Array = new Float32Array(3);
  /**
   * For an avatar: the matrix of its scene, then a position, a rotation and a scale for each of its
   * `nodes`. For the figure: a matrix for each of the first 20 of `BONES`.
   */
  bones: Float32Array = new Float32Array();
  /** One for each of the avatar's `morphs`. */
  morphWeights: Float32Array = new Float32Array();
  readonly things: Thing[] = [];
  /** What its face does. `Crowd` fills it in. */
  readonly face = new Face();

  readonly #module: RigModule;
  readonly #figure: Avatar;
  readonly #actor: number;
  readonly #inputs: Record<"presence" | "body" | "hands" | "face" | "origin", number>;
  readonly #origin = new Float64Array(3);
  readonly #originBytes = new Uint8Array(this.#origin.buffer);
  #looks: { avatar: Avatar | null; height: number; leftHanded: boolean } | undefined;
  #wears: Wear[] = [];
  #frame = new Float32Array();

  /** @internal */
  constructor(module: RigModule, figure: Avatar, phaseSeconds: number) {
    this.#module = module;
    this.#figure = figure;
    this.#actor = module.exports.actor_create(figure.pointer, phaseSeconds);
    module.collector.register(this, module.exports.actor_destroy.bind(null, this.#actor));
    const input = (part: number) => module.exports.actor_input(this.#actor, part);
    this.#inputs = {
      presence: input(0),
      body: input(1),
      hands: input(2),
      face: input(3),
      origin: input(4),
    };
  }

  /** Takes over a player's height, hand, equipment, tool, cosmetics and what they are doing. */
  dress(player: Player, world: World, fittingOf?: FittingOf): void {
    this.player = player;
    this.height = player.height;
    this.leftHanded = player.leftHanded;
    this.action = actionOf(player, world);
    this.wear(wearsOf(player, world, fittingOf));
  }

  /** Replaces all that it has on. It throws if two items are in one slot. */
  wear(wears: readonly Wear[]): void {
    const module = this.#module;
    this.#wears = [...wears];
    module.attempt(() => {
      const lent = wears.map(({ fitting, slotNumber = 0, ...rest }) => ({
        ...rest,
        slotNumber,
        fitting: fitting ? module.lend(fitting.data) : 0,
      }));
      return module.exports.actor_dress(this.#actor, module.lendValue(lent));
    });
  }

  /** `seconds` have passed since the last pose. An origin near the camera keeps floats precise. */
  pose(presence: Presence, seconds: number, origin: ArrayLike<number> = NO_ORIGIN): void {
    const [module, inputs] = [this.#module, this.#inputs];
    this.#updateLooks();
    ({ driver: this.driver, drawn: this.drawn, yaw: this.yaw } = presence);
    module.write(inputs.presence, presence.data.bytes);
    if (this.driver === "body") {
      module.write(inputs.body, presence.body.data.bytes);
    } else if (this.driver === "hands") {
      module.write(inputs.hands, presence.hands.pack().bytes);
    }
    if (this.avatar) {
      module.write(inputs.face, this.face.data.bytes);
    }
    this.#origin.set(origin);
    module.write(inputs.origin, this.#originBytes);
    const action = Math.max(ACTIONS.indexOf(this.action), 0);
    const at = module.exports.actor_pose(this.#actor, action, seconds) / FLOAT_SIZE;

    const frame = this.#frame;
    frame.set(module.floats.subarray(at, at + frame.length));
    this.#readThings(frame[0] ?? 0, at + frame.length);
  }

  /** Where a bone such as "head", or "leftGrip", "rightHip" or "back", was at the last pose. */
  anchor(name: string): Float32Array | null {
    const module = this.#module;
    const at = module.scope(() => module.exports.actor_anchor(this.#actor, module.lendText(name)));
    return at === 0 ? null : module.floats.slice(at / FLOAT_SIZE, at / FLOAT_SIZE + MATRIX_SIZE);
  }

  #updateLooks(): void {
    const { avatar, height, leftHanded } = this;
    const last = this.#looks;
    if (last?.avatar === avatar && last.height === height && last.leftHanded === leftHanded) {
      return;
    }
    const { pointer } = avatar ?? this.#figure;
    this.#module.attempt(() =>
      this.#module.exports.actor_set_looks(this.#actor, pointer, height, Number(leftHanded)),
    );
    this.#looks = { avatar, height, leftHanded };
    const morphsAt =
      BONES_AT +
      (avatar ? MATRIX_SIZE + avatar.nodes.length * LOCAL_SIZE : FIGURE_BONES * MATRIX_SIZE);
    const frame = (this.#frame = new Float32Array(morphsAt + (avatar?.morphs.length ?? 0)));
    frame.set(this.position, 1);
    this.position = frame.subarray(1, 4);
    this.crown = frame.subarray(4, BONES_AT);
    this.bones = frame.subarray(BONES_AT, morphsAt);
    this.morphWeights = frame.subarray(morphsAt);
  }

  #readThings(count: number, first: number): void {
    const { floats } = this.#module;
    this.things.length = count;
    for (let index = 0, at = first; index < count; index++, at += THING_SIZE) {
      const wear = this.#wears[floats[at] ?? -1];
      const thing = (this.things[index] ??= blankThing());
      thing.id = wear?.id ?? "arrow";
      thing.cosmetic = wear?.role === "cosmetic";
      thing.carry = CARRIES[floats[at + 1] ?? 0] ?? "worn";
      thing.matrix.set(floats.subarray(at + 2, at + THING_SIZE));
    }
  }
}

function blankThing(): Thing {
  return { id: "", cosmetic: false, carry: "worn", matrix: new Float32Array(MATRIX_SIZE) };
}

function wearsOf(player: Player, world: World, fittingOf?: FittingOf): Wear[] {
  const item = (role: Wear["role"], id: string | null, slot: string | null): Wear[] => {
    const thing = id === null ? null : world.items.get(id);
    const place = { slot: slot ?? "", slotNumber: world.slots.get(slot ?? "") ?? 0 };
    return thing ? [{ ...thing, ...place, role, fitting: fittingOf?.(thing) }] : [];
  };
  return [
    ...player.equipment.flatMap(({ itemId, slot }) => item("equipment", itemId, slot)),
    ...item("tool", player.toolId, player.toolSlot),
    ...player.cosmeticIds.flatMap((id): Wear[] => {
      const thing = world.cosmetics.get(id);
      return thing ? [{ ...thing, role: "cosmetic", fitting: fittingOf?.(thing) }] : [];
    }),
  ];
}

function actionOf({ resourceId, toolId }: Player, world: World): Action {
  const kind = world.resource(resourceId)?.kind;
  if (!kind) {
    return "idle";
  }
  return world.kinds.get(kind)?.skill === "fishing" ? "fish" : toolId ? "swing" : "pick";
}
