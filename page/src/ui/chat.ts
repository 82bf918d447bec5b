// The log of what was said, and the line to say something in.

import type { Send, Update } from "../bridge/messages";
import { find, make } from "./dom";

const LINES_MAX = 100;
const SIZE_MAX_BYTES = 500;

export class Chat {
  readonly input = find("say", HTMLInputElement);
  private readonly log = find("chat");

  constructor(send: Send) {
    this.input.oninput = () => {
      const tooLong = new TextEncoder().encode(this.input.value).length > SIZE_MAX_BYTES;
      this.input.setCustomValidity(
        tooLong ? `A line may take ${SIZE_MAX_BYTES} bytes at most.` : "",
      );
    };
    find("chat-form").onsubmit = (event) => {
      event.preventDefault();
      if (this.input.value.trim()) {
        send({ type: "chat", text: this.input.value });
      }
      this.input.value = "";
      this.input.blur();
    };
  }

  apply({ news = [] }: Update): void {
    for (const entry of news) {
      if (entry.type === "chat" && entry.playerId !== 0) {
        this.add("", make("bdi", "speaker", entry.player), " ", entry.text);
      } else if (entry.type === "chat" || entry.type === "notice") {
        this.add("from-server", entry.text);
      } else if (entry.type === "levelGained") {
        this.add("level", make("bdi", "", entry.player), ` reached ${entry.skill} ${entry.level}`);
      }
    }
  }

  private add(className: string, ...parts: (Node | string)[]): void {
    this.log.append(make("p", className, ...parts));
    if (this.log.childElementCount > LINES_MAX) {
      this.log.firstElementChild?.remove();
    }
    this.log.scrollTop = this.log.scrollHeight;
  }
}
