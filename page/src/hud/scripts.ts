// What the world's scripts send, and the calls that they offer. docs/page.md has the format of the
// topic "panel". The page knows no other, so it shows the latest of each as it is.

import type { Game } from "../game/game";
import type { Notices } from "./notices";
import type { Action, Panel, Section, Source } from "./panel";
import type { PanelStack } from "./stack";
import { titled } from "./words";

const SECTIONS_MAX = 16;
const BUTTONS_MAX = 12;

function membersOf(data: unknown): Partial<Record<string, unknown>> {
  return typeof data === "object" && data !== null ? data : {};
}

function textOf(data: unknown): string {
  return typeof data === "string" ? data : "";
}

/** Any JSON, as lines to read. */
export function describe(data: unknown, separator = "\n"): string {
  if (Array.isArray(data)) {
    return data.map((element) => describe(element, ", ")).join("\n");
  }
  if (typeof data === "object") {
    return Object.entries(data ?? {})
      .map(([name, value]) => `${titled(name)}: ${describe(value, ", ")}`)
      .join(separator);
  }
  return typeof data === "boolean" ? (data ? "yes" : "no") : textOf(data) || JSON.stringify(data);
}

export class Scripts implements Source {
  readonly id = "game";
  /** Something has come since the player last looked. */
  hasNews = false;
  private readonly sections = new Map<string, Section>();
  private name = "";
  private args = "";
  private isFormOpen = false;

  constructor(
    private readonly game: Game,
    private readonly panels: PanelStack,
    private readonly notices: Notices,
  ) {
    game.connection.on("joined", () => this.sections.clear());
    // Any player can send any topic, so only the server's are shown.
    game.connection.on("gameMessage", ({ playerId, topic, data }) => {
      if (playerId === 0 && topic === "panel") {
        this.receivePanel(data);
      } else if (playerId === 0) {
        this.put({ id: `topic ${topic}`, title: titled(topic), text: describe(data) });
      }
    });
  }

  opened(): void {
    this.hasNews = false;
  }

  panel(): Panel {
    const toggle = () => this.set({ isFormOpen: !this.isFormOpen });
    const empty = { id: "empty", text: "This world's scripts have sent you nothing." };
    return {
      title: "Game",
      sections: [
        ...(this.sections.size > 0 ? this.sections.values() : [empty]),
        { id: "more", actions: [{ label: "Call by name", pressed: this.isFormOpen, run: toggle }] },
        ...(this.isFormOpen ? [this.form()] : []),
      ],
    };
  }

  private receivePanel(data: unknown): void {
    const { id, title, text, buttons, open } = membersOf(data);
    const listed: unknown[] = Array.isArray(buttons) ? buttons.slice(0, BUTTONS_MAX) : [];
    const actions = listed.map((button): Action => {
      const { label, call, args } = membersOf(button);
      const name = textOf(call);
      return { label: textOf(label) || titled(name), run: () => this.call(name, args) };
    });
    const section = { id: `panel ${textOf(id)}`, title: textOf(title), text: textOf(text) };
    if (section.title || section.text || actions.length > 0) {
      this.put({ ...section, actions });
    } else {
      this.sections.delete(section.id);
      this.game.changed.emit();
    }
    // Never over a trade, where a press meant for one would land on the other.
    if (open === true && !this.game.trade) {
      this.panels.open(this);
    }
  }

  private put(section: Section): void {
    this.sections.set(section.id, section);
    if (this.sections.size > SECTIONS_MAX) {
      const ids = [...this.sections.keys()];
      this.sections.delete(ids.find((id) => !id.startsWith("panel")) ?? ids[0] ?? "");
    }
    this.hasNews = this.panels.top !== this;
    this.game.changed.emit();
  }

  private async call(name: string, args: unknown): Promise<void> {
    const answer = await this.game.call(name, args);
    const text = describe(answer?.result ?? null);
    if (text) {
      this.put({ id: "result", title: titled(name), text });
    } else if (answer) {
      this.notices.tell("plain", "Done.");
    }
  }

  private set(changes: { name?: string; args?: string; isFormOpen?: boolean }): void {
    Object.assign(this, changes);
    this.game.changed.emit();
  }

  private form(): Section {
    let args: unknown;
    let problem: string | undefined;
    try {
      args = JSON.parse(this.args.trim() || "null");
    } catch {
      problem = 'This is not JSON, such as {"count": 2}';
    }
    const name = this.name.trim();
    const submit = name && !problem ? () => this.call(name, args) : undefined;
    return {
      id: "call",
      fields: [
        { label: "Name", value: this.name, set: (name) => this.set({ name }), submit },
        {
          label: "Arguments",
          value: this.args,
          set: (args) => this.set({ args }),
          problem,
          submit,
        },
      ],
      actions: [{ label: "Call", tone: "main", run: submit }],
    };
  }
}
