// Draws the HUD over the world, again whenever the game has changed.

import { render } from "preact";
import type { Vector2 } from "three";
import type { Item } from "../game/catalog";
import { CELLS_ACROSS } from "../hud/bag";
import type { Hud } from "../hud/hud";
import { ChatView } from "./chat";
import { find, setText } from "./dom";
import { NoticesView } from "./notices";
import { PanelView, Picture, Pictures } from "./panel";
import { Toolbar } from "./toolbar";

/** Where the bag can stay open without covering the player. */
const ROOMY = "(min-width: 1000px) and (min-height: 560px)";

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

export class Screen {
  private readonly root = find("hud");
  private readonly tooltip = find("tooltip");
  private isDrawDue = false;
  private lastPressed = "";

  constructor(
    private readonly hud: Hud,
    private readonly pictureOf: (item: Item) => string,
  ) {
    const roomy = matchMedia(ROOMY);
    roomy.onchange = () => (hud.isRoomy = roomy.matches);
    hud.isRoomy = roomy.matches;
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
    const tools = hud.tools.map((tool) =>
      tool.id === "chat" && !chat.isOpen ? { ...tool, run: () => this.focusChat() } : tool,
    );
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
        <Toolbar tools={tools} />
      </>
    );
  }
}
