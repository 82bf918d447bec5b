// The bag and what is equipped. The bank, shops and trade show the same bag, with their own actions.

import type { Stack } from "gatherd-client";
import type { Item } from "../game/catalog";
import type { Game } from "../game/game";
import { Layout } from "./layout";
import type { Action, Cell, Panel, Section, Source } from "./panel";
import type { PanelStack } from "./stack";
import { brief, counted, titled } from "./words";

export const CELLS_ACROSS = 7;

/** What can be done with an item where it lies. */
export type Uses = Partial<Pick<Cell, "actions" | "quick" | "detail">>;

export function cellOf(game: Game, stack: Stack | undefined, uses: (item: Item) => Uses): Cell {
  const item = game.catalog.items.get(stack?.itemId ?? "");
  if (!stack || !item) {
    return { label: "", actions: [] };
  }
  const badge = stack.quantity > 1 ? brief(stack.quantity) : "";
  return { item, badge, label: counted(item.name, stack.quantity), actions: [], ...uses(item) };
}

export class Bag implements Source {
  readonly id = "bag";
  private readonly layout = new Layout();

  constructor(
    private readonly game: Game,
    private readonly panels: PanelStack,
  ) {}

  panel(): Panel {
    return {
      title: "Bag",
      sections: [
        { ...this.section((item) => this.uses(item)), title: "Carried" },
        this.equipment(),
      ],
    };
  }

  /** Each item once, for a glance at the bag while it is closed. */
  get summary(): Cell[] {
    const ids = new Set(this.game.bag.flatMap(({ itemId }) => itemId ?? []));
    return [...ids].map((itemId) =>
      cellOf(this.game, { itemId, quantity: this.game.count(itemId) }, () => ({})),
    );
  }

  section(uses: (item: Item) => Uses): Section {
    const { bag } = this.game;
    const cells = this.layout
      .arrange(bag, bag.length)
      .map((stack, index) => this.noting(index, cellOf(this.game, stack, uses)));
    const aside = `${cells.filter(({ item }) => item).length} / ${bag.length}`;
    return { id: "bag", title: "Bag", aside, cells };
  }

  /** Makes a cell's actions say first which cell they are for. */
  private noting(index: number, cell: Cell): Cell {
    const noted = (run: () => unknown) => () => {
      this.layout.use(index);
      return run();
    };
    return {
      ...cell,
      actions: cell.actions.map((action) => ({ ...action, run: action.run && noted(action.run) })),
      quick: cell.quick && { one: noted(cell.quick.one), all: noted(cell.quick.all) },
    };
  }

  private uses({ id: itemId, slot }: Item): Uses {
    const { game } = this;
    const equip = () => game.request("equipItem", { itemId });
    const drops = this.panels.amounts("Drop", game.count(itemId), (quantity) =>
      game.request("dropItem", { itemId, quantity }),
    );
    const wear: Action[] = slot ? [{ label: "Equip", run: equip, tone: "main" }] : [];
    return { actions: [...wear, ...drops], quick: slot ? { one: equip, all: equip } : undefined };
  }

  private equipment(): Section {
    const { game } = this;
    const cells = game.catalog.slots.map((slot): Cell => {
      const worn = game.self?.equipment.find((stack) => stack.slot === slot);
      const run = () => game.request("unequipItem", { slot });
      const cell = cellOf(game, worn, () => ({
        actions: [{ label: "Take off", run, tone: "main" }],
        quick: { one: run, all: run },
      }));
      return { ...cell, label: cell.label || titled(slot) };
    });
    return { id: "equipment", title: cells.length > 0 ? "Equipped" : undefined, cells };
  }
}
