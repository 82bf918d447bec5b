// The HUD in a headset: the screen's own panels, on boards round the player. It is loaded when a
// headset is first put on.

import type { ComponentChild } from "preact";
import * as THREE from "three";
import type { Item } from "../game/catalog";
import type { Hud } from "../hud/hud";
import { ChatView } from "../ui/chat";
import { Glyph } from "../ui/glyphs";
import { NoticesView } from "../ui/notices";
import { Actions, PanelView, Pictures } from "../ui/panel";
import { Toolbar } from "../ui/toolbar";
import { Board, type Hit } from "./board";
import { Follower } from "./follower";
import { Keyboard } from "./keyboard";

/** How far the head may turn before they follow, in degrees. */
const SLACK = { idle: 30, inUse: 65, notices: 18 };
const BESIDE_DEGREES = 34;
/** Of a list's height, for each press of an arrow and each push of the stick. */
const SCROLL_SHARE = 0.6;
const PHRASES = ["Hello!", "Yes", "No", "Thanks!", "Follow me", "Bye!"];

export class Desk {
  /** In the play space. */
  readonly group = new THREE.Group();
  /** In the order in which a ray meets them. */
  readonly boards = {
    notices: new Board(460, 300, 2),
    keyboard: new Board(560, 208, 1),
    tools: new Board(560, 58, 1),
    panel: new Board(480, 640),
    chat: new Board(480, 400),
  };
  private readonly body = new Follower();
  private readonly gaze = new Follower();
  private readonly keyboard = new Keyboard(() => (this.field = undefined));
  /** The field that was last pressed. */
  private field?: HTMLInputElement;
  private pointedAt?: Hit;
  private isInUse = false;
  private isStale = true;

  constructor(
    private readonly hud: Hud,
    private readonly pictureOf: (item: Item) => string,
  ) {
    const { notices, keyboard, tools, panel, chat } = this.boards;
    notices.hang(0, 8);
    panel.hang(0, -6);
    keyboard.hang(0, -36);
    tools.hang(0, -47);
    this.gaze.group.add(notices.group);
    this.body.group.add(keyboard.group, tools.group, panel.group, chat.group);
    this.group.add(this.body.group, this.gaze.group);
    hud.game.changed.listen(() => (this.isStale = true));
  }

  reset(): void {
    this.body.reset();
    this.gaze.reset();
  }

  /** `viewer` is the headset's place in the play space. */
  update(viewer: THREE.Matrix4, elapsedS: number): void {
    if (this.isStale) {
      this.isStale = false;
      this.draw();
    }
    const eyes = new THREE.Vector3().setFromMatrixPosition(viewer);
    const { x: pitch, y: yaw } = new THREE.Euler().setFromRotationMatrix(viewer, "YXZ");
    const turn = (up: number) =>
      new THREE.Quaternion().setFromEuler(new THREE.Euler(up, yaw, 0, "YXZ"));
    this.body.follow(eyes, turn(0), this.isInUse ? SLACK.inUse : SLACK.idle, elapsedS);
    this.gaze.follow(eyes, turn(pitch), SLACK.notices, elapsedS);
    this.group.updateMatrixWorld();
    Object.values(this.boards).forEach((board) => void board.refresh());
  }

  /** Lights up what the ray is on, which `press` and `scroll` then act on. */
  point(caster?: THREE.Raycaster): Hit | undefined {
    const boards = Object.values(this.boards);
    const hit = caster && boards.map((board) => board.hit(caster)).find(Boolean);
    boards.forEach((board) => board.light(board === hit?.board ? hit.area : undefined));
    return (this.pointedAt = hit);
  }

  /** Returns whether there was anything to press. */
  press(): boolean {
    const hit = this.pointedAt;
    const control = hit?.board.controlIn(hit.area);
    if (control instanceof HTMLInputElement) {
      this.field = control;
    } else if (hit?.board !== this.boards.keyboard) {
      this.field = undefined;
    }
    control?.click();
    this.isStale = true;
    return control !== undefined;
  }

  /** Down, or for -1 up. */
  scroll(direction: number): void {
    const list = (this.pointedAt?.board ?? this.boards.panel).scrolled;
    list?.scrollBy(0, Math.round(direction * SCROLL_SHARE * list.clientHeight));
    this.isStale = true;
  }

  private draw(): void {
    const { hud, boards } = this;
    const entrance = hud.entrance.panel();
    const { top } = hud.panels;
    const panel = entrance ?? top?.panel();
    const isChatOpen = hud.chat.isOpen && !entrance;
    const panels = entrance ? undefined : hud.panels;
    this.showList(
      boards.panel,
      panel && <PanelView key={panels?.top?.id} id="panel" panel={panel} panels={panels} />,
    );
    this.showList(boards.chat, !entrance && this.chat());
    boards.chat.hang(isChatOpen && !panel ? 0 : BESIDE_DEGREES, -13);
    boards.tools.show(!entrance && <Toolbar tools={hud.tools} />);
    boards.notices.show(<NoticesView hud={hud} />);
    const say = boards.chat.element.querySelector("input") ?? undefined;
    this.keyboard.attach(this.field?.isConnected ? this.field : say);
    boards.keyboard.show(this.keyboard.view());

    const wasInUse = this.isInUse;
    this.isInUse = panel !== undefined || isChatOpen;
    // What opens is straight ahead, unless that would pull the toolbar from under the pointer.
    if (this.isInUse && !wasInUse && !this.pointedAt) {
      this.body.reset();
    }
  }

  private chat() {
    const { chat } = this.hud;
    const phrases = PHRASES.map((label) => ({ label, run: () => chat.say(label) }));
    return (
      <ChatView hud={this.hud}>
        <Actions actions={phrases} />
      </ChatView>
    );
  }

  /** With arrows beside it where it is too long, since a bare hand has no stick. */
  private showList(board: Board, content: ComponentChild): void {
    const show = (above: boolean, below: boolean) =>
      board.show(
        <Pictures.Provider value={this.pictureOf}>
          {content}
          <div class="arrows">
            <button class="round" aria-label="Up" disabled={!above} onClick={() => this.scroll(-1)}>
              <Glyph name="up" />
            </button>
            <button
              class="round"
              aria-label="Down"
              disabled={!below}
              onClick={() => this.scroll(1)}
            >
              <Glyph name="down" />
            </button>
          </div>
        </Pictures.Provider>,
      );
    show(false, false);
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = board.scrolled ?? {};
    show(scrollTop > 0, scrollHeight - scrollTop - clientHeight > 1);
  }
}
