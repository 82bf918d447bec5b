// A grid of item stacks, as the bag, the equipment and the bank each have.

import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import type { Known } from "../bridge/known";
import type { Item, Stack } from "../bridge/messages";
import { button, make } from "./dom";
import { paintIcon } from "./icons";

const SHORT = new Intl.NumberFormat("en", { notation: "compact" });

export class Icons {
  private readonly painted = new Map<string, string>();

  constructor(private readonly models: ItemModels) {}

  of(item: Item): HTMLImageElement {
    const image = make("img");
    image.alt = "";
    image.src = memo(this.painted, item.id, () => paintIcon(this.models.own(item)));
    return image;
  }
}

export class StackGrid {
  private stacks: Stack[] = [];
  private readonly cells: { element: HTMLButtonElement; shows: string }[] = [];

  /** A right click is passed on too, as an event of the type "contextmenu". */
  constructor(
    private readonly element: HTMLElement,
    private readonly known: Known,
    private readonly icons: Icons,
    private readonly onUse: (stack: Stack, event: MouseEvent) => void,
  ) {}

  /** Cells are kept, so that a click is not lost to an update between press and release. */
  show(stacks: Stack[], leastCells: number): void {
    this.stacks = stacks;
    const count = Math.max(stacks.length, leastCells);
    this.cells.splice(count).forEach(({ element }) => element.remove());
    while (this.cells.length < count) {
      this.addCell(this.cells.length);
    }
    this.cells.forEach((cell, index) => {
      const { item: number = 0, quantity = 0 } = stacks[index] ?? {};
      const item = this.known.items.get(number);
      const shows = item ? `${item.name}${quantity > 1 ? ` × ${quantity}` : ""}` : "Empty";
      if (shows !== cell.shows) {
        cell.shows = cell.element.title = cell.element.ariaLabel = shows;
        cell.element.dataset.item = item?.id ?? "";
        cell.element.disabled = !item;
        const amount = make("span", "quantity", quantity > 1 ? SHORT.format(quantity) : "");
        cell.element.replaceChildren(...(item ? [this.icons.of(item), amount] : []));
      }
    });
  }

  private addCell(index: number): void {
    const use = (event: MouseEvent) => {
      event.preventDefault();
      const stack = this.stacks[index];
      if (stack?.item) {
        this.onUse(stack, event);
      }
    };
    const element = button("cell", use);
    element.oncontextmenu = use;
    this.element.append(element);
    this.cells.push({ element, shows: "" });
  }
}
