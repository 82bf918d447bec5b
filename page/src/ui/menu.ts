// The menu: the player's looks, and the list of controls.

import type { Known } from "../bridge/known";
import type { Self, Send, Update } from "../bridge/messages";
import { button, find } from "./dom";

/** The avatar id that asks for our own figure. */
const FIGURE = "figure";

export class Menu {
  private looks = "";
  private readonly panel = find("menu");
  private readonly avatar = find("avatar", HTMLSelectElement);
  private readonly leftHanded = find("left-handed", HTMLInputElement);

  constructor(
    private readonly known: Known,
    private readonly send: Send,
  ) {
    find("open-menu").onclick = find("close-menu").onclick = () => this.toggle();
    this.avatar.onchange = this.leftHanded.onchange = () =>
      send({ type: "appearance", avatar: this.avatar.value, leftHanded: this.leftHanded.checked });
  }

  get open(): boolean {
    return !this.panel.hidden;
  }

  toggle(): void {
    this.panel.hidden = this.open;
  }

  apply({ self, catalog }: Update): void {
    // Not for each log that is chopped, which would close a list that the player has open.
    const looks = self
      ? JSON.stringify([self.avatar, self.leftHanded, self.cosmetics])
      : this.looks;
    if (this.known.self && (catalog ?? looks !== this.looks)) {
      this.show(this.known.self);
    }
    this.looks = looks;
  }

  private show({ avatar, leftHanded, cosmetics }: Self): void {
    const files = [...this.known.assets.values()].filter((asset) => asset.avatar);
    this.avatar.replaceChildren(
      new Option("Any", ""),
      new Option("Low-poly figure", FIGURE, false, avatar === FIGURE),
      ...files.map(({ name }) => new Option(name, name, false, name === avatar)),
    );
    this.leftHanded.checked = leftHanded;
    const owned = [...this.known.cosmetics.values()].filter((cosmetic) => cosmetic.owned);
    find("cosmetics").replaceChildren(
      ...owned.map(({ number, name }) => {
        const toggle = button(
          "pill",
          () => this.send({ type: "toggleCosmetic", id: number }),
          name,
        );
        toggle.ariaPressed = String(cosmetics.includes(number));
        return toggle;
      }),
    );
  }
}
