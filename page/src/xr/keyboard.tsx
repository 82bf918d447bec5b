// A keyboard to point at, which types into a field of any panel.

import type { Action } from "../hud/panel";
import { Actions } from "../ui/panel";

const LAYOUTS = {
  letters: ["qwertyuiop", "asdfghjkl'", "zxcvbnm,.?"],
  signs: ["1234567890", "!@#%&*()-+", '_=/:;"[]{}'],
  accents: ["áàâäãåæçéè", "êëíìîïñóòô", "öõøœúùûüýß"],
  digits: ["123", "456", "789"],
};

export class Keyboard {
  private field?: HTMLInputElement;
  private layout: keyof typeof LAYOUTS = "letters";
  private isShifted = false;

  constructor(private readonly entered: () => void) {}

  /** Without a field it is put away. */
  attach(field?: HTMLInputElement): void {
    if (field !== this.field) {
      this.field?.removeAttribute("data-typing");
      field?.setAttribute("data-typing", "");
      this.field = field;
      this.layout = field?.inputMode === "numeric" ? "digits" : "letters";
      this.isShifted = false;
    }
  }

  view() {
    const { field, layout } = this;
    if (!field) {
      return null;
    }
    const key = (label: string, text = label): Action => ({
      label,
      run: () => this.write(field, field.value + text),
    });
    // The capital of ß is two letters.
    const cased = (letter: string) =>
      this.isShifted && letter !== "ß" ? letter.toUpperCase() : letter;
    const rows = LAYOUTS[layout].map((row) => Array.from(row, (letter) => key(cased(letter))));
    const last: Action[] = [
      ...(layout === "digits" ? [key("0")] : [...this.switches(), key("Space", " ")]),
      { label: "Delete", run: () => this.write(field, withoutLast(field.value)) },
      { label: "Enter", tone: "main", run: () => this.enter(field) },
    ];
    return (
      <div id="keyboard" class={`panel ${layout}`}>
        {[...rows, last].map((actions) => (
          <Actions actions={actions} />
        ))}
      </div>
    );
  }

  private switches(): Action[] {
    const choice = (label: string, layout: Keyboard["layout"]): Action => ({
      label,
      pressed: this.layout === layout,
      run: () => (this.layout = this.layout === layout ? "letters" : layout),
    });
    return [
      { label: "Shift", pressed: this.isShifted, run: () => (this.isShifted = !this.isShifted) },
      choice("123", "signs"),
      choice("àéñ", "accents"),
    ];
  }

  private write(field: HTMLInputElement, value: string): void {
    this.isShifted = false;
    field.value = value;
    field.scrollLeft = field.scrollWidth;
    field.dispatchEvent(new Event("input"));
  }

  private enter(field: HTMLInputElement): void {
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    field.form?.requestSubmit();
    this.entered();
  }
}

function withoutLast(text: string): string {
  return text.slice(0, [...new Intl.Segmenter().segment(text)].at(-1)?.index);
}
