// Short messages that fade: what was gained, why something was refused or has stopped, and what
// another player asks.

import type { Game } from "../game/game";
import type { Action } from "./panel";
import { capitalised, exact, titled } from "./words";

const SHOWN_MS = 4500;
const SHOWN_MAX = 3;
const QUESTIONS_MAX = 2;

export interface Toast {
  id: number;
  tone: "gain" | "trouble" | "plain";
  text: string;
}

export interface Question {
  topic: string;
  text: string;
  actions: Action[];
}

/** An ending that the player brought about, or can see, needs no words. */
const ENDINGS: Partial<Record<string, string>> = {
  bagFull: "Your bag is full.",
  stackFull: "You cannot carry more of that.",
  noBait: "You have no bait left.",
  noTool: "Your tool is gone.",
  noInputs: "You have run out of what it takes.",
  noStation: "There is nowhere to make it any more.",
  level: "Your level is too low.",
  limit: "No more of those can be made now.",
  spotMoved: "The fish have moved on.",
};

export class Notices {
  toasts: Toast[] = [];
  questions: Question[] = [];
  private count = 0;

  constructor(private readonly game: Game) {
    const { connection } = game;
    game.refused.listen((text) => this.tell("trouble", capitalised(text)));
    for (const type of ["gatheringStopped", "craftingStopped"] as const) {
      connection.on(type, ({ reason }) => this.tell("trouble", ENDINGS[reason] ?? ""));
    }
    let hasTravelled = false;
    connection.on("transfer", () => (hasTravelled = true));
    connection.on("synced", () => {
      this.tell("plain", hasTravelled ? `You are in ${game.session?.serverName ?? ""}.` : "");
      hasTravelled = false;
    });
    connection.on("craftingFailed", () => this.tell("plain", "That one did not turn out."));
    connection.on("itemGained", ({ itemId, quantity }) => {
      this.tell("gain", `+${exact(quantity)} ${game.catalog.nameOf(itemId)}`);
    });
    connection.on("xpGained", ({ skill, xp }) => {
      this.tell("gain", `+${exact(xp)} ${titled(skill ?? "")} xp`);
    });
  }

  tell(tone: Toast["tone"], text: string): void {
    if (!text) {
      return;
    }
    const toast = { id: ++this.count, tone, text };
    const others = this.toasts.filter((other) => other.text !== text);
    // A run of gains must not push a refusal out before it is read.
    const dropped = others.find((other) => other.tone !== "trouble") ?? others[0];
    const kept = others.filter((other) => others.length < SHOWN_MAX || other !== dropped);
    this.set([...kept, toast], this.questions);
    setTimeout(() => this.set(without(this.toasts, toast), this.questions), SHOWN_MS);
  }

  /** It replaces an earlier question of the same topic. */
  ask(topic: string, text: string, yes: Action, lastsMs: number): void {
    const answer = () => {
      this.withdraw(topic);
      return yes.run?.();
    };
    const no = { label: "Not now", run: () => this.withdraw(topic) };
    const question = { topic, text, actions: [{ ...yes, run: answer }, no] };
    this.withdraw(topic);
    this.set(this.toasts, [...this.questions, question].slice(-QUESTIONS_MAX));
    setTimeout(() => this.set(this.toasts, without(this.questions, question)), lastsMs);
  }

  withdraw(topic: string): void {
    this.set(
      this.toasts,
      this.questions.filter((question) => question.topic !== topic),
    );
  }

  private set(toasts: Toast[], questions: Question[]): void {
    this.toasts = toasts;
    this.questions = questions;
    this.game.changed.emit();
  }
}

function without<T>(list: T[], unwanted: T): T[] {
  return list.filter((element) => element !== unwanted);
}
