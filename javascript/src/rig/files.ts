// What libgatherrig reads in a model's file.
import type { BONES, Vector3 } from "../generated/types.js";

/** The skeleton and the face of an avatar file. Nodes are named by their glTF indices. */
export interface Avatar {
  /** @internal */
  readonly pointer: number;
  /** The node of each bone. */
  readonly nodes: readonly number[];
  readonly hands: readonly [left: number, right: number];
  /** The morph targets that a face drives. */
  readonly morphs: readonly { node: number; target: number }[];
}

/** How a fitted item's file says that it hangs. */
export interface Fitting {
  /** @internal */
  readonly data: Uint8Array;
  readonly version: number;
  readonly slot: string;
  readonly bone: (typeof BONES)[number];
  /** Where its scene goes on that bone's anchor, on any avatar. Other tools' files have none. */
  readonly anchorMatrix: readonly number[] | null;
}

/** An item's place on its slot's bone, in the axes of the T-pose, on an avatar 1.6 m tall. */
export interface FitOptions {
  slot: string;
  position?: Vector3;
  /** Euler angles in radians, in the order XYZ. */
  rotation?: Vector3;
  scale?: number;
  weaponType?: string;
  avatarId?: string;
}
