// The chat: the latest lines, which fade and take no clicks, or else the whole log and a line to
// type in.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Line } from "../hud/chat";
import type { Hud } from "../hud/hud";
import { Glyph } from "./glyphs";

const FRESH_MAX = 5;
/** A log that is scrolled to within this of its end follows new lines. */
const AT_END_PX = 12;

/** Without `hud`, nothing in it can be pressed. */
function LineView({ line, hud }: { line: Line; hud?: Hud }) {
  const { kind, speaker, text } = line;
  const name = speaker && <bdi class="speaker">{speaker.name}</bdi>;
  const isOther = hud && speaker && speaker.id !== hud.game.self?.id;
  const pick = () => {
    if (isOther) {
      hud.chat.show(false);
      hud.people.show(speaker);
    }
  };
  return (
    <p class={kind}>
      {isOther ? <button onClick={pick}>{name}</button> : name} <bdi>{text}</bdi>{" "}
      {kind === "failed" && hud && <button onClick={() => hud.chat.retry(line)}>Send again</button>}
    </p>
  );
}

function Log({ hud }: { hud: Hud }) {
  const log = useRef<HTMLDivElement>(null);
  // Measured before the new lines are drawn.
  const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = log.current ?? {};
  const follows = scrollHeight - scrollTop - clientHeight < AT_END_PX;
  useLayoutEffect(() => {
    if (follows) {
      log.current?.scrollTo(0, log.current.scrollHeight);
    }
  });
  return (
    <div id="log" role="log" ref={log}>
      {hud.chat.lines.map((line) => (
        <LineView key={line.id} line={line} hud={hud} />
      ))}
    </div>
  );
}

/** `children` go under the open log. */
export function ChatView({ hud, children }: { hud: Hud; children?: ComponentChildren }) {
  const { chat } = hud;
  if (!chat.isOpen) {
    return (
      <div id="feed" role="log">
        {chat.fresh.slice(-FRESH_MAX).map((line) => (
          <LineView key={line.id} line={line} />
        ))}
      </div>
    );
  }
  const submit = (event: Event) => {
    event.preventDefault();
    if (chat.submit()) {
      chat.show(false);
    }
  };
  return (
    <div id="chat" class="panel">
      <Log hud={hud} />
      {children}
      {chat.problem && <small role="alert">{chat.problem}</small>}
      <form onSubmit={submit}>
        <input
          id="say"
          aria-label="Chat"
          aria-invalid={Boolean(chat.problem)}
          placeholder="Say something"
          autocomplete="off"
          enterKeyHint="send"
          value={chat.draft}
          onInput={({ currentTarget }) => chat.type(currentTarget.value)}
        />
        <button class="round" aria-label="Send">
          <Glyph name="send" />
        </button>
      </form>
    </div>
  );
}
