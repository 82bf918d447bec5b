// All that is shown over the world, and which panel is open when.

import type { Fixture } from "gatherd-client";
import { Vector3 } from "three";
import type { Game } from "../game/game";
import { Bag } from "./bag";
import { Bank } from "./bank";
import { Carrying } from "./carrying";
import { Chat } from "./chat";
import { Entrance } from "./entrance";
import { type Files, KeyKeeper } from "./key_keeper";
import { Making } from "./making";
import { Menu } from "./menu";
import { Notices } from "./notices";
import type { Action, Source } from "./panel";
import { People } from "./people";
import { Scripts } from "./scripts";
import { Shop } from "./shop";
import { Skills } from "./skills";
import { PanelStack } from "./stack";
import { Trade } from "./trade";

/** A fixture's panel closes when the player is this far from it, just within the server's reach. */
const LEAVE_M = 3.5;

/** A button of the toolbar. */
export interface Tool extends Action {
  /** It names the icon too. */
  id: string;
  /** A KeyboardEvent's code. */
  key: string;
  hasNews?: boolean;
}

export class Hud {
  readonly panels: PanelStack;
  readonly notices: Notices;
  readonly chat: Chat;
  readonly entrance: Entrance;
  readonly bag: Bag;
  readonly bank: Bank;
  readonly carrying: Carrying;
  readonly people: People;
  readonly menu: Menu;
  /** Other parts of the page add to these. Each is asked at every drawing. */
  readonly extraTools: (() => Tool | undefined)[] = [];
  /** Whether the chat and a panel fit side by side. */
  isRoomy = false;
  inHeadset = false;
  private readonly shop: Shop;
  private readonly making: Making;
  private readonly skills: Skills;
  private readonly scripts: Scripts;
  private visited?: { source: Source; place: Vector3 };

  constructor(
    readonly game: Game,
    files: Files,
  ) {
    const panels = (this.panels = new PanelStack(() => game.changed.emit()));
    const notices = (this.notices = new Notices(game));
    const bag = (this.bag = new Bag(game, panels));
    const keys = new KeyKeeper(game, files);
    this.carrying = new Carrying(game, notices);
    this.chat = new Chat(game);
    this.entrance = new Entrance(game, keys);
    this.bank = new Bank(game, panels, bag);
    this.shop = new Shop(game, panels, bag);
    this.making = new Making(game);
    this.skills = new Skills(game);
    this.people = new People(game, panels, new Trade(game, panels, bag, notices), notices);
    this.scripts = new Scripts(game, panels, notices);
    this.menu = new Menu(game, keys, () => this.inHeadset);
    game.reached.listen((fixture) => this.visit(fixture));
    game.connection.on("disconnected", () => this.leave());
    game.connection.on("placed", ({ cause }) => cause !== "correction" && this.leave());
  }

  /** Where it hides nothing, the bag stays open beneath the other panels. */
  get keepsBag(): boolean {
    return this.isRoomy && !this.inHeadset;
  }

  get tools(): Tool[] {
    const { chat, game } = this;
    const tab = (label: string, key: string, source: Source): Tool => ({
      id: source.id,
      label,
      key,
      pressed: this.panels.top === source && !this.isCovered,
      run: () => this.toggle(source),
    });
    return [
      {
        id: "chat",
        label: "Chat",
        key: "Enter",
        pressed: chat.isOpen,
        run: () => chat.show(!chat.isOpen),
      },
      tab("Bag", "KeyB", this.bag),
      ...(game.catalog.recipes.size > 0 ? [tab("Make", "KeyM", this.making)] : []),
      tab("Skills", "KeyK", this.skills),
      tab("People", "KeyP", this.people),
      { ...tab("Game", "KeyG", this.scripts), hasNews: this.scripts.hasNews },
      ...this.extraTools.flatMap((tool) => tool() ?? []),
      tab("Menu", "Escape", this.menu),
    ];
  }

  /** The switches that are not as usual. */
  get states(): string[] {
    const { session, trackingShown, drawn } = this.game;
    return [
      session?.useLegacyHandPose ? "Legacy hand poses" : "",
      trackingShown ? "" : "Tracking hidden",
      drawn ? "Weapon drawn" : "",
    ].filter(Boolean);
  }

  /** Closes what is on top, or else opens the menu. */
  escape(): void {
    const { panels, chat } = this;
    const { top } = panels;
    if (chat.isOpen) {
      chat.show(false);
    } else if (top && panels.selected(top.panel())) {
      panels.select();
    } else if (top && !(top === this.bag && this.keepsBag)) {
      panels.dismiss();
    } else {
      this.toggle(this.menu);
    }
  }

  /** Call it as the player moves. */
  update(): void {
    if (this.visited && this.visited.place.distanceTo(this.game.pilot.position) > LEAVE_M) {
      this.leave();
    }
  }

  /** Without room for both, the chat covers the panels. */
  private get isCovered(): boolean {
    return this.chat.isOpen && !this.isRoomy && !this.inHeadset;
  }

  /** One tab takes another's place. A bank, a shop or a trade stays open beneath it. */
  private toggle(source: Source): void {
    const { panels } = this;
    const wasCovered = this.isCovered;
    this.chat.show(this.chat.isOpen && !wasCovered);
    if (panels.top === source) {
      if (!wasCovered) {
        panels.dismiss();
      }
      return;
    }
    const tabs = [this.making, this.skills, this.people, this.scripts, this.menu];
    panels.close(...tabs, ...(this.keepsBag ? [] : [this.bag]));
    this.people.hide();
    if (this.visited?.source === this.making) {
      this.leave();
    }
    panels.open(source);
  }

  private visit(fixture: Fixture): void {
    const source = { bank: this.bank, store: this.shop }[fixture.type] ?? this.making;
    this.leave();
    this.visited = { source, place: new Vector3(...fixture.position) };
    if (source === this.shop) {
      void this.shop.visit(fixture);
    } else {
      this.making.station = source === this.making ? fixture : undefined;
      this.panels.open(source);
    }
  }

  private leave(): void {
    this.making.station = undefined;
    this.panels.close(...(this.visited ? [this.visited.source] : []));
    this.visited = undefined;
  }
}
