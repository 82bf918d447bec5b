// Reads the binary part of an update, which gatherview/show/frame.h lays out.

import { Matrix4, Vector3 } from "three";
import { NO_ASSET } from "./messages";

export const MATRIX_SIZE = 16;
/** A bone of an avatar file: position, rotation and scale. */
export const LOCAL_SIZE = 10;
/** The player id of the body in the fitting room. */
export const MANNEQUIN = 0;

const DRIVERS = ["animation", "body", "hands"] as const;
const CARRIES = ["worn", "held", "sheathed", "nocked"] as const;
const TABLE_COSMETICS = 5;

export interface Thing {
  cosmetic: boolean;
  number: number;
  carry: (typeof CARRIES)[number];
  matrix: Matrix4;
}

export interface Body {
  playerId: number;
  asset: number;
  driver: (typeof DRIVERS)[number];
  drawn: boolean;
  position: Vector3;
  yaw: number;
  /** The top of the head. */
  crown: Vector3;
  /** For our figure, a matrix a bone. For a file, its scene's matrix and then each bone's local. */
  bones: Float32Array;
  things: Thing[];
}

class Words {
  private at = 0;
  private readonly integers: Int32Array;
  private readonly reals: Float32Array;

  constructor(buffer: ArrayBuffer, offset: number) {
    this.integers = new Int32Array(buffer, offset);
    this.reals = new Float32Array(buffer, offset);
  }

  get done(): boolean {
    return this.at >= this.integers.length;
  }

  integer(): number {
    return this.integers[this.at++] ?? 0;
  }

  real(): number {
    return this.reals[this.at++] ?? 0;
  }

  vector(): Vector3 {
    return new Vector3(this.real(), this.real(), this.real());
  }

  run(count: number): Float32Array {
    this.at += count;
    return this.reals.subarray(this.at - count, this.at);
  }
}

function readThing(words: Words): Thing {
  return {
    cosmetic: words.integer() === TABLE_COSMETICS,
    number: words.integer(),
    carry: CARRIES[words.integer()] ?? "worn",
    matrix: new Matrix4().fromArray(words.run(MATRIX_SIZE)),
  };
}

function readBody(words: Words): Body {
  const [playerId, asset] = [words.integer() >>> 0, words.integer()];
  const [driver, drawn] = [DRIVERS[words.integer()] ?? "animation", words.integer() !== 0];
  const [position, yaw, crown] = [words.vector(), words.real(), words.vector()];
  const [boneCount, thingCount] = [words.integer(), words.integer()];
  const bones = words.run(
    asset === NO_ASSET ? boneCount * MATRIX_SIZE : MATRIX_SIZE + boneCount * LOCAL_SIZE,
  );
  const things = Array.from({ length: thingCount }, () => readThing(words));
  return { playerId, asset, driver, drawn, position, yaw, crown, bones, things };
}

export function readFrame(buffer: ArrayBuffer, offset: number): Body[] {
  const words = new Words(buffer, offset);
  const bodies = [];
  while (!words.done) {
    bodies.push(readBody(words));
  }
  return bodies;
}
