// What this browser remembers of its player: their key, which is their account, and their choices.

import { makeKey } from "gatherd-client";

/** Where the package keeps it too, so a maker's own page on this server has the same player. */
const KEY_ITEM = "gather.key";
const CHOICES_ITEM = "gather.profile";

export interface Choices {
  /** For a new account. Once joined, it is the account's own. */
  name: string;
  avatar: string;
  leftHanded: boolean;
  password: string;
  /** Whether this key has played here, and so need not be asked again. */
  hasJoined: boolean;
}

const NEW: Choices = { name: "", avatar: "", leftHanded: false, password: "", hasJoined: false };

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
    this.key = this.write(KEY_ITEM, key);
    this.choose({ name: "", hasJoined: false });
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
