// Joins the parts of the page, and draws its frames.

import * as THREE from "three";
import { ItemModels } from "./assets/item_models";
import { Library } from "./assets/library";
import { Crowd } from "./avatars/crowd";
import { lower } from "./avatars/wading";
import { type Body, MANNEQUIN } from "./bridge/frame";
import { Known } from "./bridge/known";
import { Link, type Listener } from "./bridge/link";
import type { Asset, Update } from "./bridge/messages";
import { FittingRoom } from "./fitting/room";
import { Keys } from "./play/keys";
import { Orbit } from "./play/orbit";
import { Pointer } from "./play/pointer";
import { Steering } from "./play/steering";
import type { Target } from "./play/targets";
import type { Stage } from "./stage/stage";
import { Hud } from "./ui/hud";
import { showToast, type Toast, toastFor } from "./ui/toasts";
import { World } from "./world";
import { Headset } from "./xr/headset";

const ORIGIN = new THREE.Vector3();
const WORLD = { lookAt: new THREE.Vector3(0, 1.5, 0), shadowsM: 38 };
const FITTING = { lookAt: new THREE.Vector3(0, 0.95, 0), shadowsM: 3 };

export class App implements Listener {
  readonly link = new Link();
  readonly known = new Known();
  private readonly library = new Library((asset) => this.giveUpOn(asset));
  private readonly models = new ItemModels(this.known, this.library);
  readonly world = new World(this.known, this.models, this.library);
  readonly crowd = new Crowd(this.known, this.models, this.library);
  readonly fitting = new FittingRoom(this.known, this.models, this.library, this.link.send);
  readonly orbit = new Orbit();
  readonly headset: Headset;
  private readonly hud = new Hud(this.known, this.models, this.link.send);
  private readonly steering = new Steering(this.link.send);
  private readonly pointer: Pointer;
  private readonly keys: Keys;
  /** Where the player last stood, which outlasts a lost connection. */
  private readonly feet = new THREE.Vector3();
  private drawnAtS = 0;
  private menuOpen = false;

  constructor(readonly stage: Stage) {
    const { send } = this.link;
    const orbit = () => (this.fitting.open ? this.fitting.orbit : this.orbit);
    this.headset = new Headset(stage, this.known, this.steering, send);
    this.pointer = new Pointer(stage.canvas, {
      drag: (across, down) => orbit().drag(across, down),
      zoom: (wheel) => orbit().zoom(wheel),
      click: () => this.use(this.target()),
    });
    const actions = {
      F10: () => send({ type: "toggleTracking" }),
      KeyR: () => send({ type: "toggleDrawn" }),
      Enter: () => this.hud.chat.input.focus(),
      Escape: () => (this.fitting.open ? this.fitting.toggle() : this.hud.escape()),
    };
    this.keys = new Keys(actions, () => this.steerByKeys());
    stage.scene.add(this.world.group, this.crowd.group, this.fitting.group);
    stage.renderer.setAnimationLoop((timeMs, frame?: XRFrame) => this.draw(timeMs / 1000, frame));
    this.link.open(this);
  }

  linked(): void {
    this.menuOpen = false;
    this.fitting.showMannequin();
  }

  unlinked(why: string): void {
    this.known.apply({}, []);
    this.hud.status.showBanner("Reconnecting…", why);
  }

  updated(update: Update, bodies: Body[]): void {
    this.known.apply(update, bodies);
    this.feet.copy(this.known.ownBody?.position ?? this.feet);
    const wasIndoors = this.world.land.indoors;
    this.world.apply(update);
    if (this.world.land.indoors !== wasIndoors) {
      this.orbit.resetPitch(!wasIndoors);
    }
    this.wade(bodies);
    this.hud.apply(update);
    this.fitting.apply(update);
    update.news?.flatMap((news) => toastFor(news) ?? []).forEach((toast) => this.tell(toast));
  }

  /** Not the mannequin, nor a headset's own body, which must stay where the player's really is. */
  private wade(bodies: Body[]): void {
    for (const body of bodies) {
      if (body.playerId !== MANNEQUIN && !(this.headset.worn && body === this.known.ownBody)) {
        lower(body, this.world.land.depthAt(body.position));
      }
    }
  }

  private tell(toast: Toast): void {
    showToast(toast);
    if (this.headset.worn) {
      this.headset.signs.tell(toast.text);
    }
  }

  private giveUpOn({ number, path, avatar }: Asset): void {
    this.tell({ tone: "trouble", text: `${path} could not be loaded.` });
    if (avatar) {
      this.link.send({ type: "retireAvatar", asset: number });
    }
  }

  private target(): Target | undefined {
    const caster = this.headset.caster ?? this.pointer.caster(this.stage.camera);
    return caster && !this.fitting.open ? this.world.targets.find(caster) : undefined;
  }

  private use(target?: Target): void {
    if (target) {
      this.hud.inventory.closeBank();
      this.world.highlight.mark(target.point);
      this.link.send(target.command);
    }
  }

  private steerByKeys(): void {
    const direction = this.fitting.open ? new THREE.Vector2() : this.keys.direction;
    this.steering.set(direction, this.orbit.yaw);
    if (direction.length() > 0) {
      this.hud.inventory.closeBank();
    }
  }

  /** While a menu is open, libgather shows others no head or hands. */
  private reportMenu(): void {
    const open = this.hud.menu.open || this.fitting.open || this.headset.inSystemMenu;
    if (open !== this.menuOpen) {
      this.menuOpen = open;
      this.link.send({ type: "menu", open });
    }
  }

  private play(elapsedS: number, frame?: XRFrame): void {
    const { ownBody } = this.known;
    if (!frame) {
      this.steerByKeys();
      this.orbit.aim(this.stage.camera, this.feet.clone().add(WORLD.lookAt));
    } else if (ownBody && this.headset.update(frame, ownBody, elapsedS)) {
      this.use(this.target());
    }
    const target = this.target();
    this.world.highlight.show(target?.mesh);
    this.hud.showTooltip(target?.label, this.pointer.place);
  }

  private draw(timeS: number, frame?: XRFrame): void {
    const { stage, known, world, fitting } = this;
    const elapsedS = Math.max(0, timeS - this.drawnAtS);
    this.drawnAtS = timeS;
    this.reportMenu();
    world.group.visible = !fitting.open;
    this.crowd.show(known.bodies, frame && known.ownBody);
    if (fitting.open) {
      fitting.update();
      fitting.orbit.aim(stage.camera, FITTING.lookAt);
      this.link.ask();
      stage.render(ORIGIN, FITTING.shadowsM, false);
      return;
    }
    this.play(elapsedS, frame);
    this.link.ask();
    world.update(this.feet, timeS, elapsedS);
    stage.render(this.feet, WORLD.shadowsM, !world.land.indoors);
    this.hud.tags.show(frame ? [] : known.bodies, this.feet, stage.camera);
    this.hud.status.count(known, world.field.entities.size, stage.renderer.info.render.calls);
  }
}
