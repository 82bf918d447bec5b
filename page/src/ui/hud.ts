// Everything that is drawn over the world.

import type { Vector2 } from "three";
import type { ItemModels } from "../assets/item_models";
import type { Known } from "../bridge/known";
import type { Send, Update } from "../bridge/messages";
import { Inventory } from "./inventory";
import { Chat } from "./chat";
import { find, setText } from "./dom";
import { Menu } from "./menu";
import { NameTags } from "./name_tags";
import { showSkills } from "./skills";
import { Icons } from "./stacks";
import { Status } from "./status";

export class Hud {
  readonly status: Status;
  readonly inventory: Inventory;
  readonly chat: Chat;
  readonly menu: Menu;
  readonly tags: NameTags;
  private readonly tooltip = find("tooltip");

  constructor(
    private readonly known: Known,
    models: ItemModels,
    send: Send,
  ) {
    this.status = new Status(send);
    this.inventory = new Inventory(known, new Icons(models), send);
    this.chat = new Chat(send);
    this.menu = new Menu(known, send);
    this.tags = new NameTags(known);
  }

  apply(update: Update): void {
    if (update.session) {
      this.status.show(update.session);
    }
    showSkills(update, this.known);
    for (const part of [this.inventory, this.chat, this.menu, this.tags]) {
      part.apply(update);
    }
  }

  /** Closes what is on top, or else opens the menu. */
  escape(): void {
    if (document.activeElement === this.chat.input) {
      this.chat.input.blur();
    } else if (this.inventory.banking) {
      this.inventory.closeBank();
    } else {
      this.menu.toggle();
    }
  }

  showTooltip(text = "", place?: Vector2): void {
    setText(this.tooltip, place ? text : "");
    document.body.classList.toggle("pointing", text !== "");
    if (place) {
      this.tooltip.style.translate = `${place.x + 16}px ${place.y + 14}px`;
    }
  }
}
