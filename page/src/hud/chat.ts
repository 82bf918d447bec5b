// What was said, and what the player is saying. No line of theirs is lost: it waits out an outage,
// and one that did not arrive can be sent again.

import type { Game } from "../game/game";
import type { Somebody } from "./people";
import { titled, tooLong } from "./words";

const LINES_MAX = 200;
const WAITING_MAX = 10;
const SIZE_MAX = 500;
const FRESH_MS = 12_000;
const HINT = "Click or tap to walk and gather. Drag to look.";

export interface Line {
  id: number;
  kind: "said" | "server" | "level" | "waiting" | "failed";
  speaker?: Somebody;
  text: string;
  /** Shown over the world, while the chat is closed. */
  isFresh: boolean;
}

export class Chat {
  lines: Line[] = [];
  draft = "";
  isOpen = false;
  private count = 0;
  private isSending = false;

  constructor(private readonly game: Game) {
    const { connection } = game;
    connection.on("chat", ({ playerId: id, text }) => {
      this.add(id ? "said" : "server", text, id ? { id, name: game.nameOf(id) } : undefined);
    });
    connection.on("notice", ({ text }) => this.add("server", text));
    connection.on("levelGained", ({ playerId: id, skill, level }) => {
      this.add("level", `reached ${titled(skill ?? "")} ${level}`, { id, name: game.nameOf(id) });
    });
    connection.on("synced", () => void this.sendWaiting());
    connection.opened.listen(() => !game.profile.choices.hasJoined && this.add("server", HINT));
  }

  get problem(): string | undefined {
    return this.isFull ? "Too many lines are waiting" : tooLong(this.draft, SIZE_MAX);
  }

  /** The lines to show over the world. */
  get fresh(): Line[] {
    return this.lines.filter(({ isFresh, kind }) => isFresh || kind === "waiting");
  }

  show(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.game.changed.emit();
  }

  type(draft: string): void {
    this.draft = draft;
    this.game.changed.emit();
  }

  /** Returns false, and keeps the draft, if that has a problem. */
  submit(): boolean {
    if (this.problem) {
      return false;
    }
    if (this.draft.trim()) {
      this.say(this.draft);
    }
    this.type("");
    return true;
  }

  retry(line: Line): void {
    if (!this.isFull) {
      this.remove(line);
      this.say(line.text);
    }
  }

  /** It leaves the draft alone. */
  say(text: string): void {
    if (!this.isFull) {
      this.add("waiting", text);
      void this.sendWaiting();
    }
  }

  private get isFull(): boolean {
    return this.lines.filter(({ kind }) => kind === "waiting").length >= WAITING_MAX;
  }

  /** One at a time, so that they keep their order. The server repeats each that it takes. */
  private async sendWaiting(): Promise<void> {
    const line = this.lines.find(({ kind }) => kind === "waiting");
    if (!line || this.isSending || !this.game.client) {
      return;
    }
    this.isSending = true;
    const arrived = await this.game.request("chat", { text: line.text });
    this.isSending = false;
    this.remove(line);
    if (!arrived) {
      this.add("failed", line.text);
    }
    await this.sendWaiting();
  }

  private add(kind: Line["kind"], text: string, speaker?: Somebody): void {
    const line = { id: ++this.count, kind, text, speaker, isFresh: true };
    const firstKept = this.count - LINES_MAX;
    this.lines = [
      ...this.lines.filter(({ id, kind }) => id > firstKept || kind === "waiting"),
      line,
    ];
    this.game.changed.emit();
    setTimeout(() => {
      line.isFresh = false;
      this.game.changed.emit();
    }, FRESH_MS);
  }

  private remove(line: Line): void {
    this.lines = this.lines.filter((other) => other !== line);
    this.game.changed.emit();
  }
}
