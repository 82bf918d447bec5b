// What this browser remembers of its player: their key, which is their account, and their choices.

import { makeKey } from "gatherd-client";

/** Where the package keeps it too, so a maker's own page on this server has the same player. */
const KEY_ITEM = "gather.key";
const CHOICES_ITEM = "gather.profile";

export interface Choices {
  /** These three are for a new account. Once joined, they follow the account's own. */
  name: string;
  avatar: string;
  leftHanded: boolean;
  password: string;
  /** Whether this key has played here, and so need not be asked again. */
  hasJoined: boolean;
  /** The characters whose keys were replaced, so that bringing one in loses nobody. */
  formers: { name: string; key: string }[];
}

const NEW: Choices = {
  name: "",
  avatar: "",
  leftHanded: false,
  password: "",
  hasJoined: false,
  formers: [],
};

/** A key as a key file has it, or undefined. */
export function parseKey(text: string): string | undefined {
  return /^[0-9a-f]{64}$/.exec(text.trim().toLowerCase())?.[0];
}

export class Profile {
  /** False where the browser refuses to keep a site's data. */
  isKept = true;
  key = parseKey(this.read(KEY_ITEM) ?? "") ?? this.write(KEY_ITEM, makeKey());
  choices: Choices = { ...NEW, ...this.readChoices() };

  choose(changes: Partial<Choices>): void {
    this.choices = { ...this.choices, ...changes };
    this.write(CHOICES_ITEM, JSON.stringify(this.choices));
  }

  replaceKey(key: string): void {
    const { name, password, hasJoined, formers } = this.choices;
    const all = hasJoined ? [...formers, { name, key: this.key }] : formers;
    this.choose({ ...NEW, password, formers: all.filter((other) => other.key !== key) });
    this.key = this.write(KEY_ITEM, key);
  }

  private readChoices(): Partial<Choices> {
    try {
      return JSON.parse(this.read(CHOICES_ITEM) ?? "{}") as Partial<Choices>;
    } catch {
      return {};
    }
  }

  private read(item: string): string | null {
    try {
      return localStorage.getItem(item);
    } catch {
      return null;
    }
  }

  private write(item: string, value: string): string {
    try {
      localStorage.setItem(item, value);
    } catch {
      this.isKept = false;
    }
    return value;
  }
}
