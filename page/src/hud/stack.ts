// The panels that are open, of which the top one is shown, and the cell that is selected in it.

import type { Action, Cell, Field, Panel, Source } from "./panel";

export interface Selection {
  section: string;
  index: number;
  itemId: string;
}

export class PanelStack {
  /** How many the player has typed, for actions that take a number. */
  amount = "";
  private sources: Source[] = [];
  private selection?: Selection;

  constructor(private readonly changed: () => void) {}

  get top(): Source | undefined {
    return this.sources.at(-1);
  }

  has(source: Source): boolean {
    return this.sources.includes(source);
  }

  open(source: Source): void {
    if (!this.has(source)) {
      source.opened?.();
    }
    this.set([...this.sources.filter((other) => other !== source), source]);
  }

  close(...sources: Source[]): void {
    if (sources.some((source) => this.has(source))) {
      this.set(this.sources.filter((other) => !sources.includes(other)));
    }
  }

  /** The player closes the top one. */
  dismiss(): void {
    const { top } = this;
    this.set(this.sources.slice(0, -1));
    top?.dismissed?.();
  }

  select(selection?: Selection): void {
    this.selection = selection;
    this.amount = "";
    this.changed();
  }

  /** A selection ends with its stack, and never passes to another item. */
  selected({ sections }: Panel): Cell | undefined {
    const { section, index = 0, itemId } = this.selection ?? {};
    const cell = sections.find(({ id }) => id === section)?.cells?.[index];
    if (!cell?.item || cell.item.id !== itemId) {
      this.selection = undefined;
    }
    return this.selection && cell;
  }

  get amountField(): Field {
    const set = (value: string) => {
      this.amount = value;
      this.changed();
    };
    return { label: "Amount", kind: "number", value: this.amount, set };
  }

  /** Always the same three buttons, so that none moves under a finger as the stack shrinks. */
  amounts(verb: string, most: number, run: (count: number) => unknown): Action[] {
    const typed = Number(this.amount.replace(/[\s,]/g, "") || 5);
    const action = (label: string, count: number): Action => ({
      label: `${verb} ${label}`,
      run: Number.isInteger(count) && count > 0 && count <= most ? () => run(count) : undefined,
    });
    return [action("1", 1), action(this.amount.trim() || "5", typed), action("all", most)];
  }

  private set(sources: Source[]): void {
    if (sources.at(-1) !== this.top) {
      this.selection = undefined;
    }
    this.sources = sources;
    this.changed();
  }
}
