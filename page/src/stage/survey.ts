// What the ground is like round the player. The server's world is flat and has no terrain, so it
// is read from what stands there: water round fishing spots, gravel round rocks, and so on.

import { MathUtils, type Vector3 } from "three";
import { chance, rolling } from "../art/chance";

export const CELL_M = 1;
export const CELLS = 100;

export type Cover = "water" | "gravel" | "shade" | "path";

export interface Landmark {
  cover: Cover;
  x: number;
  z: number;
}

const REACH_M: Record<Cover, number> = { water: 3.7, gravel: 4.2, shade: 4, path: 4.2 };

/** A corner of the ground's mesh. Each cover is from 0, out of its reach, to 1. */
export interface Corner extends Record<Cover, number> {
  x: number;
  z: number;
}

export class Survey {
  private readonly corners: Corner[] = [];
  private readonly left: number;
  private readonly top: number;

  /** `centre` must lie on the grid. */
  constructor(centre: Vector3, landmarks: Iterable<Landmark>) {
    this.left = centre.x / CELL_M - CELLS / 2;
    this.top = centre.z / CELL_M - CELLS / 2;
    for (let row = this.top; row <= this.top + CELLS; row++) {
      for (let column = this.left; column <= this.left + CELLS; column++) {
        const x = (column + (chance(column, row, 1) - 0.5) * 0.6) * CELL_M;
        const z = (row + (chance(column, row, 2) - 0.5) * 0.6) * CELL_M;
        this.corners.push({ x, z, water: 0, gravel: 0, shade: 0, path: 0 });
      }
    }
    for (const landmark of landmarks) {
      this.spread(landmark);
    }
  }

  at(column: number, row: number): Corner | undefined {
    const inside = column >= 0 && column <= CELLS && row >= 0 && row <= CELLS;
    return inside ? this.corners[row * (CELLS + 1) + column] : undefined;
  }

  /** Blended between the corners round a place. */
  waterAt(x: number, z: number): number {
    const [across, down] = [x / CELL_M - this.left, z / CELL_M - this.top];
    const [column, row] = [Math.floor(across), Math.floor(down)];
    const along = (at: number) =>
      MathUtils.lerp(
        this.at(column, at)?.water ?? 0,
        this.at(column + 1, at)?.water ?? 0,
        across - column,
      );
    return MathUtils.lerp(along(row), along(row + 1), down - row);
  }

  private spread({ cover, x, z }: Landmark): void {
    const span = Math.ceil(REACH_M[cover] / CELL_M);
    const column = Math.round(x / CELL_M) - this.left;
    const row = Math.round(z / CELL_M) - this.top;
    for (let down = -span; down <= span; down++) {
      for (let across = -span; across <= span; across++) {
        const corner = this.at(column + across, row + down);
        if (corner) {
          const ragged = 1 + 0.2 * rolling(corner.x / 2, corner.z / 2);
          const nearness = 1 - (Math.hypot(corner.x - x, corner.z - z) * ragged) / REACH_M[cover];
          corner[cover] = Math.max(corner[cover], nearness);
        }
      }
    }
  }
}
