// The bag, what is equipped, and the bank.

import type { Known } from "../bridge/known";
import type { Self, Send, Stack, Update } from "../bridge/messages";
import { find } from "./dom";
import { type Icons, StackGrid } from "./stacks";

const EQUIPMENT_CELLS = 7;
const BANK_CELLS = 16;

export class Inventory {
  private readonly bag: StackGrid;
  private readonly equipment: StackGrid;
  private readonly bank: StackGrid;
  private readonly bankPanel = find("bank-panel");

  constructor(
    private readonly known: Known,
    icons: Icons,
    private readonly send: Send,
  ) {
    this.bag = new StackGrid(find("bag"), known, icons, (stack, event) => this.use(stack, event));
    this.equipment = new StackGrid(find("equipment"), known, icons, ({ slot }) =>
      send({ type: "unequip", id: slot }),
    );
    this.bank = new StackGrid(find("bank"), known, icons, ({ item, quantity }, { shiftKey }) =>
      send({ type: "withdraw", id: item, quantity: shiftKey ? quantity : 1 }),
    );
    find("deposit-all").onclick = () => send({ type: "depositAll" });
    find("close-bank").onclick = () => this.closeBank();
    this.show({ bag: [], equipment: [], bank: [] });
  }

  get banking(): boolean {
    return !this.bankPanel.hidden;
  }

  closeBank(): void {
    this.bankPanel.hidden = true;
  }

  apply({ self, news = [] }: Update): void {
    if (self) {
      this.show(self);
    }
    for (const { type } of news) {
      if (type === "bankReached" || type === "placed") {
        this.bankPanel.hidden = type === "placed";
      }
    }
  }

  private show({ bag, equipment, bank }: Pick<Self, "bag" | "equipment" | "bank">): void {
    this.bag.show(bag, bag.length);
    this.equipment.show(equipment, EQUIPMENT_CELLS);
    this.bank.show(bank, BANK_CELLS);
  }

  private use({ item: id }: Stack, event: MouseEvent): void {
    const all = this.known.self?.bag.reduce(
      (sum, { item, quantity }) => sum + (item === id ? quantity : 0),
      0,
    );
    const quantity = event.shiftKey ? (all ?? 1) : 1;
    if (event.type === "contextmenu") {
      this.send({ type: "drop", id, quantity });
    } else {
      this.send(this.banking ? { type: "deposit", id, quantity } : { type: "equip", id });
    }
  }
}
