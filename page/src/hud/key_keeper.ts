// Taking the player's key out of this browser, and bringing one in.

import type { Game } from "../game/game";
import { parseKey } from "../game/profile";
import type { Section } from "./panel";

/** The files of the machine that the page runs on. */
export interface Files {
  save(name: string, text: string): void;
  /** The start of the one that the player picks. */
  pick(): Promise<string | undefined>;
}

export class KeyKeeper {
  private isOpen = false;
  private typed = "";

  constructor(
    private readonly game: Game,
    private readonly files: Files,
  ) {}

  get sections(): Section[] {
    const { profile } = this.game;
    const { hasJoined, name } = profile.choices;
    const other = {
      label: hasJoined ? "Use another key" : "I have a key",
      pressed: this.isOpen,
      run: () => this.set(!this.isOpen, ""),
    };
    const save = {
      label: "Save my key",
      run: () => this.files.save(`${name}.key`, `${profile.key}\n`),
    };
    const kept = profile.isKept
      ? "Your character belongs to a key in this browser. Save it to play elsewhere, and show it to nobody."
      : "This browser keeps nothing for this site. Save your key, or your character goes with this tab.";
    const own: Section = hasJoined
      ? { id: "key", title: "Your key", text: kept, actions: [save, other] }
      : { id: "key", text: profile.isKept ? "" : kept, actions: [other] };
    return this.isOpen ? [own, this.form()] : [own];
  }

  private form(): Section {
    const { hasJoined, name } = this.game.profile.choices;
    const key = parseKey(this.typed);
    const submit = key ? () => this.use(key) : undefined;
    const pick = async () => this.set(true, (await this.files.pick())?.trim() ?? this.typed);
    return {
      id: "import",
      text: hasJoined ? `${name} stays in this browser, to come back to.` : "",
      fields: [
        {
          label: "Key",
          kind: "password",
          value: this.typed,
          set: (typed) => this.set(true, typed),
          problem: this.typed && !key ? "A key is 64 digits and letters, 0 to 9 and a to f" : "",
          submit,
        },
      ],
      actions: [
        { label: "Open a key file", run: pick },
        { label: "Play with this key", tone: "main", run: submit },
        ...this.game.profile.choices.formers.map((former) => ({
          label: `Play as ${former.name}`,
          run: () => this.use(former.key),
        })),
      ],
    };
  }

  private use(key: string): void {
    this.set(false, "");
    this.game.profile.replaceKey(key);
    this.game.connection.join();
  }

  private set(isOpen: boolean, typed: string): void {
    this.isOpen = isOpen;
    this.typed = typed;
    this.game.changed.emit();
  }
}
