// A store's wares, and what it pays for those of the bag.

import type { Fixture, Ware } from "gatherd-client";
import type { Item } from "../game/catalog";
import type { Game } from "../game/game";
import { type Bag, cellOf, type Uses } from "./bag";
import type { Cell, Panel, Source } from "./panel";
import type { PanelStack } from "./stack";
import { brief, exact } from "./words";

export class Shop implements Source {
  readonly id = "shop";
  private fixture?: Fixture;

  constructor(
    private readonly game: Game,
    private readonly panels: PanelStack,
    private readonly bag: Bag,
  ) {
    game.connection.on("shopClosed", ({ reason }) => reason !== "switched" && panels.close(this));
  }

  async visit(fixture: Fixture): Promise<void> {
    if (await this.game.request("shopOpen", { fixtureId: fixture.id })) {
      this.fixture = fixture;
      this.panels.open(this);
    }
  }

  dismissed(): void {
    void this.game.request("shopClose");
  }

  panel(): Panel {
    const { shop } = this.game;
    const purse = `You have ${this.money(this.game.count(shop?.currency ?? null))}`;
    const cells = shop?.wares.map((ware) => this.ware(ware)) ?? [];
    return {
      title: this.fixture?.name || "Shop",
      sections: [
        { id: "wares", title: "For sale", aside: purse, cells },
        this.bag.section((item) => this.selling(item)),
      ],
    };
  }

  private money(amount: number): string {
    return `${exact(amount)} ${this.game.catalog.nameOf(this.game.shop?.currency ?? null)}`;
  }

  private ware({ itemId, price, stock, limited }: Ware): Cell {
    const { game } = this;
    const fixtureId = game.shop?.fixtureId ?? 0;
    const affordable = Math.floor(game.count(game.shop?.currency ?? null) / price);
    const cell = cellOf(game, { itemId, quantity: 1 }, ({ id }) => ({
      detail: `${this.money(price)} each${limited ? ` · ${exact(stock)} in stock` : ""}`,
      // There is no button that spends the whole purse.
      actions: this.panels
        .amounts("Buy", Math.min(affordable, limited ? stock : Infinity), (quantity) =>
          game.request("shopBuy", { fixtureId, itemId: id, quantity }),
        )
        .slice(0, 2),
    }));
    return { ...cell, badge: limited && stock === 0 ? "Sold out" : brief(price) };
  }

  private selling({ id: itemId }: Item): Uses {
    const { game } = this;
    const pays = game.client?.world.shopPays(itemId) ?? 0;
    if (!game.shop || pays === 0) {
      return { detail: "This store does not buy it." };
    }
    const { fixtureId } = game.shop;
    return {
      detail: `Sells for ${this.money(pays)} each`,
      actions: this.panels.amounts("Sell", game.count(itemId), (quantity) =>
        game.request("shopSell", { fixtureId, itemId, quantity }),
      ),
    };
  }
}
