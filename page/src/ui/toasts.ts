// Short messages that fade: what was gained, and why something was refused or has stopped.

import type { News } from "../bridge/messages";
import { capitalised, find, make } from "./dom";

const SHOWN_MS = 5000;
const SHOWN_MAX = 4;

export interface Toast {
  tone: "gain" | "trouble";
  text: string;
}

/** An ending that the player brought about, or can see, needs no words. */
const ENDINGS: Partial<Record<string, string>> = {
  bagFull: "Your bag is full.",
  noBait: "You have no bait left.",
  noTool: "Your tool is gone.",
  spotMoved: "The fish have moved on.",
};

export function toastFor(news: News): Toast | undefined {
  switch (news.type) {
    case "refused":
      return { tone: "trouble", text: capitalised(news.text) };
    case "gatheringStopped": {
      const text = ENDINGS[news.reason];
      return text ? { tone: "trouble", text } : undefined;
    }
    case "itemGained":
      return { tone: "gain", text: `+${news.quantity} ${news.item}` };
    case "xpGained":
      return { tone: "gain", text: `+${news.xp} ${news.skill} xp` };
    default:
      return undefined;
  }
}

export function showToast({ tone, text }: Toast): void {
  const list = find("toasts");
  const element = list.appendChild(make("p", tone, text));
  if (list.childElementCount > SHOWN_MAX) {
    list.firstElementChild?.remove();
  }
  setTimeout(() => element.remove(), SHOWN_MS);
}
