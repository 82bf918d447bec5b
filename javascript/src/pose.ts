// Poses, as typed arrays over the bytes of the structs in include/gather/pose.h, face.h and
// presence.h.
//
// Units are metres and Y is up, as in glTF. Rotations are quaternions x, y, z, w. Root space has
// its origin on the floor under the player, with +Z ahead and +X to their left.
import {
  ARKIT_SHAPES,
  BONES,
  EXPRESSIONS,
  REST_HEAD,
  REST_HIPS,
  REST_LEFT_HAND,
  REST_RIGHT_HAND,
} from "./generated/types.js";

const WORD = 4;
const TRANSFORM_SIZE = 7 * WORD;
const GRIP_SIZE = WORD + TRANSFORM_SIZE;
const ROTATIONS_AT = 14 * WORD;
const GRIPS_AT = ROTATIONS_AT + BONES.length * 4 * WORD;

/** The optional groups of bones, for `Body.parts`. Those of a group that a body lacks are at rest. */
export const Parts = { toes: 1, fingers: 2, face: 4 } as const;

/** A struct's bytes, which start with its size. */
class Struct extends DataView<ArrayBuffer> {
  readonly bytes = new Uint8Array(this.buffer);

  constructor(size: number) {
    super(new ArrayBuffer(size));
    this.setUint32(0, size, true);
  }
}

export class Transform {
  readonly position: Float32Array;
  readonly rotation: Float32Array;

  /** @internal */
  constructor(data: DataView, at: number) {
    this.position = new Float32Array(data.buffer, at, 3);
    this.rotation = new Float32Array(data.buffer, at + 3 * WORD, 4);
    this.rotation[3] = 1;
  }
}

/** How a hand holds an item: where the item is, in the hand bone's space. */
export class Grip extends Transform {
  readonly #holds: DataView;

  /** @internal */
  constructor(data: DataView, at: number) {
    super(data, at + WORD);
    this.#holds = new DataView(data.buffer, at, WORD);
  }

  /** 0 for nothing, 255 for the gathering tool, or an equipment slot's number in `world.slots`. */
  get holds(): number {
    return this.#holds.getUint32(0, true);
  }

  set holds(value: number) {
    this.#holds.setUint32(0, value, true);
  }
}

type Pair<T> = readonly [left: T, right: T];

/** A tracked body. A new one is the standard figure, in its T-pose. */
export class Body {
  /** @internal */
  readonly data = new Struct(GRIPS_AT + 2 * GRIP_SIZE);
  /** Where these joints truly are, in root space, whatever skeleton shows them. */
  readonly hips = new Float32Array(this.data.buffer, 2 * WORD, 3);
  readonly head = new Float32Array(this.data.buffer, 5 * WORD, 3);
  readonly hands: Pair<Float32Array> = [
    new Float32Array(this.data.buffer, 8 * WORD, 3),
    new Float32Array(this.data.buffer, 11 * WORD, 3),
  ];
  /** Four numbers for each of `BONES`, relative to its parent. Identity is the T-pose. */
  readonly rotations = new Float32Array(this.data.buffer, ROTATIONS_AT, BONES.length * 4);
  readonly grips: Pair<Grip> = [
    new Grip(this.data, GRIPS_AT),
    new Grip(this.data, GRIPS_AT + GRIP_SIZE),
  ];

  constructor() {
    this.hips.set(REST_HIPS);
    this.head.set(REST_HEAD);
    this.hands[0].set(REST_LEFT_HAND);
    this.hands[1].set(REST_RIGHT_HAND);
    BONES.forEach((_name, bone) => (this.rotations[bone * 4 + 3] = 1));
  }

  /** Which of `Parts` it has, added together. */
  get parts(): number {
    return this.data.getUint32(WORD, true);
  }

  set parts(value: number) {
    this.data.setUint32(WORD, value, true);
  }

  /** A view of one bone's part of `rotations`. */
  rotation(bone: (typeof BONES)[number]): Float32Array {
    const index = BONES.indexOf(bone);
    if (index < 0) {
      throw new TypeError(`There is no bone "${bone}".`);
    }
    return this.rotations.subarray(index * 4, index * 4 + 4);
  }
}

const HEAD_AT = 3 * WORD;
const PALMS_AT = HEAD_AT + TRANSFORM_SIZE;
const HAND_GRIPS_AT = PALMS_AT + 2 * TRANSFORM_SIZE;

/** What a headset and two controllers give, in root space, for when there is no body. */
export class Hands {
  /** @internal */
  readonly data = new Struct(HAND_GRIPS_AT + 2 * GRIP_SIZE);
  readonly head = new Transform(this.data, HEAD_AT);
  readonly palms: Pair<Transform> = [
    new Transform(this.data, PALMS_AT),
    new Transform(this.data, PALMS_AT + TRANSFORM_SIZE),
  ];
  readonly grips: Pair<Grip> = [
    new Grip(this.data, HAND_GRIPS_AT),
    new Grip(this.data, HAND_GRIPS_AT + GRIP_SIZE),
  ];
  headActive = true;
  handsActive = true;
  /** A weapon, fists or a spell are out. */
  drawn = false;
  /** Standing. */
  eyeHeight = 1.5;

  /** @internal */
  pack(): Struct {
    this.data.setUint8(WORD, Number(this.headActive));
    this.data.setUint8(WORD + 1, Number(this.handsActive));
    this.data.setUint8(WORD + 2, Number(this.drawn));
    this.data.setFloat32(2 * WORD, this.eyeHeight, true);
    return this.data;
  }

  /** @internal */
  unpack(): void {
    this.headActive = this.data.getUint8(WORD) !== 0;
    this.handsActive = this.data.getUint8(WORD + 1) !== 0;
    this.drawn = this.data.getUint8(WORD + 2) !== 0;
    this.eyeHeight = this.data.getFloat32(2 * WORD, true);
  }
}

const FACE_KINDS = ["vrm", "vrmTracked", "arkit"] as const;

/** Weights run from 0 to 1. Left and right are the face's own. */
export class Face {
  /** @internal */
  readonly data = new Struct((4 + EXPRESSIONS.length + ARKIT_SHAPES.length) * WORD);
  /** Where the eyes look, in radians from the head's direction: to the left, and up. */
  readonly gaze = new Float32Array(this.data.buffer, 2 * WORD, 2);
  /** One for each of `EXPRESSIONS`. */
  readonly expressions = new Float32Array(this.data.buffer, 4 * WORD, EXPRESSIONS.length);
  /** One for each of `ARKIT_SHAPES`. */
  readonly arkit = new Float32Array(this.data.buffer, (4 + EXPRESSIONS.length) * WORD);

  /** Which weights it has. With "vrm" the vowels follow the voice; "vrmTracked" keeps those given. */
  get kind(): (typeof FACE_KINDS)[number] {
    return FACE_KINDS[this.data.getUint32(WORD, true)] ?? "vrm";
  }

  set kind(value) {
    this.data.setUint32(WORD, FACE_KINDS.indexOf(value), true);
  }
}

const DRIVERS = ["animation", "body", "hands"] as const;

/** How a player looks now. */
export class Presence {
  /** @internal */
  readonly data = new Struct(14 * WORD);
  readonly position = new Float64Array(this.data.buffer, 2 * WORD, 3);
  /** In metres a second, for choosing a walk. */
  readonly velocity = new Float32Array(this.data.buffer, 9 * WORD, 3);
  readonly body = new Body();
  readonly hands = new Hands();

  /** What moves the skeleton: the game's own animation, `body` or `hands`. */
  get driver(): (typeof DRIVERS)[number] {
    return DRIVERS[this.data.getUint32(WORD, true)] ?? "animation";
  }

  set driver(value) {
    this.data.setUint32(WORD, DRIVERS.indexOf(value), true);
  }

  /** 0 faces +Z, and a quarter turn faces +X. */
  get yaw(): number {
    return this.data.getFloat32(8 * WORD, true);
  }

  set yaw(value: number) {
    this.data.setFloat32(8 * WORD, value, true);
  }

  /** How far behind the sender this is. */
  get delayMs(): number {
    return this.data.getFloat32(12 * WORD, true);
  }

  get drawn(): boolean {
    return this.data.getUint8(13 * WORD) !== 0;
  }

  set drawn(value: boolean) {
    this.data.setUint8(13 * WORD, Number(value));
  }
}
