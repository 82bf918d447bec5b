// A trade with another player, from their request to its end.

import type { Offer } from "gatherd-client";
import type { Item } from "../game/catalog";
import type { Game } from "../game/game";
import { type Bag, cellOf, CELLS_ACROSS, type Uses } from "./bag";
import { Layout } from "./layout";
import type { Notices } from "./notices";
import type { Panel, Section, Source } from "./panel";
import type { PanelStack } from "./stack";
import { counted } from "./words";

/** After the other's offer changes, so that a press meant for the old one cannot accept it. */
const PAUSE_MS = 1500;
/** As long as the server keeps a request. */
const REQUEST_MS = 60_000;

const ENDINGS: Partial<Record<string, string>> = {
  cancelled: "The trade was cancelled.",
  disconnected: "The trade is off: they left.",
  tooFar: "The trade is off: you are too far apart.",
  offerGone: "The trade is off: something that was offered is gone.",
  bagFull: "The trade is off: a bag has no room.",
  stackFull: "The trade is off: a stack has no room.",
  connectionLost: "The connection was lost. Your bag will show whether the trade was made.",
};

export class Trade implements Source {
  readonly id = "trade";
  private readonly layouts = { mine: new Layout(), theirs: new Layout() };
  /** The offer as last sent, while the server has yet to answer. */
  private pending?: Map<string, number>;
  private theirOffer = "[]";
  private pause?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly game: Game,
    private readonly panels: PanelStack,
    private readonly bag: Bag,
    private readonly notices: Notices,
  ) {
    const { connection } = game;
    connection.on("tradeRequested", ({ playerId }) => {
      const trade = { label: "Trade", tone: "main", run: () => this.ask(playerId) } as const;
      notices.ask(
        `trade ${playerId}`,
        `${game.nameOf(playerId)} asks to trade.`,
        trade,
        REQUEST_MS,
      );
    });
    connection.on("tradeOpened", ({ playerId }) => {
      notices.withdraw(`trade ${playerId}`);
      Object.values(this.layouts).forEach((layout) => layout.reset());
      this.theirOffer = "[]";
      panels.open(this);
    });
    connection.on("tradeUpdated", ({ theirs }) => this.review(JSON.stringify(theirs)));
    connection.on("tradeClosed", ({ reason }) => {
      panels.close(this);
      if (reason === "done") {
        notices.tell("gain", "The trade is made.");
      } else {
        notices.tell("plain", ENDINGS[reason] ?? "The trade is off.");
      }
    });
  }

  ask(playerId: number): void {
    this.game.askToTrade(playerId, () => {
      if (!this.panels.has(this)) {
        this.notices.tell("plain", `You asked ${this.game.nameOf(playerId)} to trade.`);
      }
    });
  }

  dismissed(): void {
    void this.game.request("tradeCancel");
  }

  panel(): Panel {
    const { game } = this;
    if (!game.trade) {
      return { title: "Trade", sections: [] };
    }
    const { playerId, revision, mine, theirs } = game.trade;
    const name = game.nameOf(playerId);
    const mayAccept = !mine.accepted && !this.pause && !this.pending;
    return {
      title: `Trade with ${name}`,
      sections: [
        {
          ...this.side("theirs", "You get", theirs, () => ({})),
          // In words too, since two items may look alike and a badge is rounded.
          text: theirs.items
            .map(({ itemId, quantity }) => counted(game.catalog.nameOf(itemId), quantity))
            .join(", "),
        },
        this.side("mine", "You give", mine, ({ id }) => this.changing("Take back", id, -1)),
        this.bag.section((item) => this.offering(item)),
      ],
      actions: [
        {
          label: mine.accepted ? `Waiting for ${name}…` : this.pause ? "Offer changed" : "Accept",
          run: mayAccept ? () => game.request("tradeAccept", { revision }) : undefined,
          tone: "main",
        },
        { label: "Cancel", run: () => this.dismissed() },
      ],
    };
  }

  private side(
    id: "mine" | "theirs",
    title: string,
    { items, accepted }: Offer,
    uses: (item: Item) => Uses,
  ): Section {
    const stacks = this.layouts[id].arrange(items, CELLS_ACROSS, CELLS_ACROSS);
    const cells = stacks.map((stack) => cellOf(this.game, stack, uses));
    const aside = accepted ? `✓ ${id === "mine" ? "You" : "They"} have accepted` : "";
    return { id, title, aside, cells };
  }

  private get offered(): Map<string, number> {
    const items = this.game.trade?.mine.items ?? [];
    return this.pending ?? new Map(items.map(({ itemId, quantity }) => [itemId ?? "", quantity]));
  }

  private offering({ id, tradeable }: Item): Uses {
    return tradeable ? this.changing("Offer", id, 1) : { detail: "It cannot be traded." };
  }

  private changing(verb: string, itemId: string, sign: 1 | -1): Uses {
    const offered = this.offered.get(itemId) ?? 0;
    const most = sign > 0 ? this.game.count(itemId) - offered : offered;
    const change = (count: number) => this.offer(itemId, sign * count);
    return {
      actions: this.panels.amounts(verb, most, change),
      quick: most > 0 ? { one: () => change(1), all: () => change(most) } : undefined,
    };
  }

  private async offer(changedId: string, change: number): Promise<void> {
    const offer = new Map(this.offered);
    this.pending = offer.set(changedId, (offer.get(changedId) ?? 0) + change);
    this.game.changed.emit();
    const items = [...offer].map(([itemId, quantity]) => ({ itemId, quantity }));
    await this.game.request("tradeOffer", { items: items.filter(({ quantity }) => quantity > 0) });
    if (this.pending === offer) {
      this.pending = undefined;
      this.game.changed.emit();
    }
  }

  private review(theirOffer: string): void {
    if (theirOffer !== this.theirOffer) {
      this.theirOffer = theirOffer;
      clearTimeout(this.pause);
      this.pause = setTimeout(() => {
        this.pause = undefined;
        this.game.changed.emit();
      }, PAUSE_MS);
    }
  }
}
