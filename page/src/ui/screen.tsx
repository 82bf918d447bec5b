// Draws the HUD over the world, again whenever the game has changed.

import { render } from "preact";
import type { Vector2 } from "three";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import type { Item } from "../game/catalog";
import { CELLS_ACROSS } from "../hud/bag";
import type { Hud, Tool } from "../hud/hud";
import { capitalised } from "../hud/words";
import { ChatView } from "./chat";
import { find, setText } from "./dom";
import { Glyph } from "./glyphs";
import { paintIcon } from "./icons";
import { Actions, PanelView, Picture, Pictures } from "./panel";

/** Where the bag can stay open without covering the player. */
const ROOMY = "(min-width: 1000px) and (min-height: 560px)";

function ToolView({ tool, run }: { tool: Tool; run?: () => unknown }) {
  const title = `${tool.label} (${tool.key.replace("Key", "").replace("Escape", "Esc")})`;
  return (
    <button
      class={tool.hasNews ? "news" : ""}
      data-tool={tool.id}
      title={tool.key ? title : tool.label}
      aria-pressed={tool.pressed}
      onClick={run}
    >
      <Glyph name={tool.id} />
      {tool.label}
    </button>
  );
}

/** The newest things in the bag, while no panel is open. */
function Belt({ hud }: { hud: Hud }) {
  const cells = hud.bag.summary.slice(-CELLS_ACROSS);
  return cells.length === 0 ? null : (
    <button id="belt" aria-label="Open the bag" onClick={() => hud.panels.open(hud.bag)}>
      {cells.map(({ item, badge }) => (
        <span key={item?.id} class="cell">
          <Picture item={item} />
          <span class="badge">{badge}</span>
        </span>
      ))}
    </button>
  );
}

function NoticesView({ hud: { game, notices, carrying } }: { hud: Hud }) {
  const { state, message } = game.connection.status;
  return (
    <div id="notices" role="status">
      {state === "reconnecting" && (
        <p id="outage">
          <b>Reconnecting…</b> {capitalised(message)}
        </p>
      )}
      {[carrying.bar ?? [], notices.questions].flat().map(({ topic, text, actions }) => (
        <div key={topic} class="question panel">
          <bdi>{text}</bdi>
          <Actions actions={actions} />
        </div>
      ))}
      {notices.toasts.map(({ id, tone, text }) => (
        <p key={id} class={`toast ${tone}`}>
          {text}
        </p>
      ))}
    </div>
  );
}

export class Screen {
  private readonly root = find("hud");
  private readonly tooltip = find("tooltip");
  private readonly pictures = new Map<string, string>();
  private isDrawDue = false;
  private lastPressed = "";

  constructor(
    private readonly hud: Hud,
    private readonly models: ItemModels,
  ) {
    const roomy = matchMedia(ROOMY);
    roomy.onchange = () => (hud.keepsBag = roomy.matches);
    hud.keepsBag = roomy.matches;
    if (hud.keepsBag) {
      hud.panels.open(hud.bag);
    }
    hud.game.changed.listen(() => this.drawSoon());
    addEventListener("pointerdown", (event) => (document.body.dataset.pointer = event.pointerType));
    this.root.addEventListener("click", (event) => this.guard(event), { capture: true });
    this.drawSoon();
  }

  /** At once, so that the next key is typed, and a phone takes this as the tap for its keyboard. */
  focusChat(): void {
    this.hud.chat.show(true);
    this.draw();
    find("say").focus();
  }

  showTooltip(text = "", place?: Vector2): void {
    setText(this.tooltip, place ? text : "");
    document.body.classList.toggle("pointing", text !== "");
    if (place) {
      this.tooltip.style.translate = `${place.x + 16}px ${place.y + 14}px`;
    }
  }

  /**
   * A button that is clicked does not keep the focus, or Enter would press it again. And the second
   * half of a double click counts only if what it lands on is what the first did.
   */
  private guard(event: MouseEvent): void {
    const button = (event.target as Element).closest("button");
    if (!button || event.detail === 0) {
      // A cell that is selected by a key passes the focus to its actions, once they are drawn.
      if (button?.matches(".cell")) {
        setTimeout(() => this.root.querySelector<HTMLElement>(".card .button:enabled")?.focus());
      }
      return;
    }
    button.blur();
    const { section = "", key = "" } = button.closest<HTMLElement>("li, section")?.dataset ?? {};
    const pressed = `${section} ${key} ${button.dataset.item ?? button.textContent}`;
    if (event.detail > 1 && pressed !== this.lastPressed) {
      event.stopPropagation();
    } else {
      this.lastPressed = pressed;
    }
  }

  private drawSoon(): void {
    if (!this.isDrawDue) {
      this.isDrawDue = true;
      queueMicrotask(() => this.draw());
    }
  }

  private draw(): void {
    const { session, space } = this.hud.game;
    this.isDrawDue = false;
    document.title = session?.serverName ?? document.title;
    const entrance = this.hud.entrance.panel();
    const hadField = this.root.querySelector("#entrance input") !== null;
    render(
      <Pictures.Provider value={this.pictureOf}>
        {entrance ? (
          <PanelView id="entrance" panel={entrance} />
        ) : (
          this.playing(space?.name || session?.serverName)
        )}
        <NoticesView hud={this.hud} />
      </Pictures.Provider>,
      this.root,
    );
    if (!hadField) {
      this.root.querySelector<HTMLElement>("#entrance input")?.focus();
    }
  }

  private playing(place = "") {
    const { hud } = this;
    const { panels, chat } = hud;
    const { top } = panels;
    const runOf = (tool: Tool) =>
      tool.id === "chat" && !chat.isOpen ? () => this.focusChat() : tool.run;
    return (
      <>
        <header id="place">
          <h1>{place}</h1>
          {hud.states.map((state) => (
            <small key={state}>{state}</small>
          ))}
        </header>
        <ChatView hud={hud} />
        {top ? (
          <PanelView key={top.id} id="panel" panel={top.panel()} panels={panels} />
        ) : (
          <Belt hud={hud} />
        )}
        <nav id="tools">
          {hud.tools.map((tool) => (
            <ToolView key={tool.id} tool={tool} run={runOf(tool)} />
          ))}
        </nav>
      </>
    );
  }

  private readonly pictureOf = (item: Item): string =>
    memo(this.pictures, item.id, () => paintIcon(this.models.own(item)));
}
