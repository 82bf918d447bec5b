// Which cell shows which stack. The server knows items by their id alone: it closes up its lists,
// and takes from whichever cell it likes. Here a stack stays where it is until it is gone.

import type { Stack } from "gatherd-client";

export class Layout {
  private cells: (Stack | undefined)[] = [];
  /** The cells that the player has acted on, the latest last. Of like stacks, those go first. */
  private used: number[] = [];

  /** Closes up the gaps. */
  reset(): void {
    this.cells = [];
    this.used = [];
  }

  use(index: number): void {
    this.used = [...this.used.filter((other) => other !== index), index];
  }

  /** Gives at least `least` cells, and whole rows of `across`. */
  arrange(stacks: readonly Stack[], least: number, across = 1): (Stack | undefined)[] {
    const unplaced = stacks.filter(({ itemId }) => itemId !== null);
    const order = [...this.cells.keys()].sort(
      (a, b) => this.used.indexOf(a) - this.used.indexOf(b),
    );
    for (const index of order) {
      const found = unplaced.findIndex(({ itemId }) => itemId === this.cells[index]?.itemId);
      this.cells[index] = found < 0 ? undefined : unplaced.splice(found, 1)[0];
    }
    for (const stack of unplaced) {
      const gap = this.cells.indexOf(undefined);
      this.cells[gap < 0 ? this.cells.length : gap] = stack;
    }
    const rows = Math.ceil(Math.max(this.cells.length, least) / across);
    return Array.from({ length: rows * across }, (_, index) => this.cells[index]);
  }
}
