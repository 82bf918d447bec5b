// The bank.

import type { Item } from "../game/catalog";
import type { Game } from "../game/game";
import { type Bag, cellOf, CELLS_ACROSS, type Uses } from "./bag";
import { Layout } from "./layout";
import type { Panel, Source } from "./panel";
import type { PanelStack } from "./stack";

export class Bank implements Source {
  readonly id = "bank";
  private readonly layout = new Layout();

  constructor(
    private readonly game: Game,
    private readonly panels: PanelStack,
    private readonly bag: Bag,
  ) {}

  opened(): void {
    this.layout.reset();
  }

  panel(): Panel {
    const { game } = this;
    const cells = this.layout
      .arrange(game.bank, 2 * CELLS_ACROSS, CELLS_ACROSS)
      .map((stack) => cellOf(game, stack, (item) => this.withdrawing(item, stack?.quantity ?? 0)));
    const run = this.gathered.length > 0 ? () => this.depositGathered() : undefined;
    return {
      title: "Bank",
      sections: [
        { id: "bank", title: "Stored", cells },
        this.bag.section(({ id }) => this.moving("Deposit", "bankDeposit", id, game.count(id))),
      ],
      actions: [{ label: "Deposit everything gathered", run, tone: "main" }],
    };
  }

  /** It stops at a refusal, which the next would only repeat. */
  async depositGathered(): Promise<void> {
    for (const itemId of this.gathered) {
      const quantity = this.game.count(itemId);
      if (quantity > 0 && !(await this.game.request("bankDeposit", { itemId, quantity }))) {
        return;
      }
    }
  }

  private get gathered(): string[] {
    const ids = new Set(this.game.bag.flatMap(({ itemId }) => itemId ?? []));
    return [...ids].filter((id) => this.game.catalog.items.get(id)?.gathered);
  }

  /** "All" is as many as fit, where that is fewer than are stored. */
  private withdrawing({ id, stackMax }: Item, stored: number): Uses {
    const free = this.game.bag.filter(({ itemId }) => itemId === null).length;
    const room = stackMax > 1 ? stackMax - this.game.count(id) : free;
    return this.moving("Take", "bankWithdraw", id, Math.min(stored, Math.max(room, 1)));
  }

  private moving(
    verb: string,
    request: "bankDeposit" | "bankWithdraw",
    itemId: string,
    most: number,
  ): Uses {
    const move = (quantity: number) => this.game.request(request, { itemId, quantity });
    return {
      actions: this.panels.amounts(verb, most, move),
      quick: { one: () => move(1), all: () => move(most) },
    };
  }
}
