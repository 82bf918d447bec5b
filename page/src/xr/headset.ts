// Playing in a headset: its head and hands go out as poses, and its sticks and trigger play.

import * as THREE from "three";
import type { Bodies, Body } from "../avatars/bodies";
import type { Item } from "../game/catalog";
import type { Hud, Tool } from "../hud/hud";
import type { Target } from "../play/targets";
import type { Stage } from "../stage/stage";
import { Beam } from "./beam";
import type { Hit } from "./board";
import { Controllers, type Input } from "./controllers";
import type { Desk } from "./desk";
import { Signs } from "./signs";
import { track } from "./tracking";

const SNAP_TURN = Math.PI / 6;
/** A player who steps this far from their root takes it with them. Leaning is not a move. */
const STRAY_M = 0.9;
const CATCH_UP_S = 0.6;
/** Farther than this is a teleport, or a play space whose middle is elsewhere. */
const LOST_M = 1.9;
const EYE_HEIGHT_M = { min: 1, max: 2.3 };
const BUBBLE_M = 0.4;
const HINT = "Look down for your bag, the chat and the menu.";

export class Headset {
  readonly signs: Signs;
  readonly beam = new Beam();
  desk?: Desk;
  /** Where a hand points into the world, past the desk. */
  caster?: THREE.Raycaster;
  /** Where it points on the desk. */
  hit?: Hit;
  private ray?: THREE.Ray;
  /** The play space, in the world. */
  private readonly floor = new THREE.Group();
  private readonly controllers = new Controllers();
  /** The spot of the play space that the player's root stands on. */
  private readonly spot = new THREE.Vector3();
  /** For this long the root walks to where the player has stepped, and the play space stays put. */
  private catchingUpS = 0;
  private eyeHeightM = EYE_HEIGHT_M.min;

  constructor(
    private readonly stage: Stage,
    private readonly hud: Hud,
    private readonly bodies: Bodies,
    private readonly pictureOf: (item: Item) => string,
  ) {
    this.signs = new Signs(bodies);
    stage.renderer.xr.enabled = true;
    stage.renderer.xr.addEventListener("sessionstart", () => this.begin());
    stage.renderer.xr.addEventListener("sessionend", () => this.end());
    void navigator.xr?.isSessionSupported("immersive-vr").then((supported) => {
      if (supported) {
        hud.extraTools.push(() => this.tool);
        hud.game.changed.emit();
      }
    }, console.warn);
  }

  get worn(): boolean {
    return this.stage.renderer.xr.isPresenting;
  }

  /** Whether the headset's own menu covers the world. */
  get inSystemMenu(): boolean {
    return this.worn && this.stage.renderer.xr.getSession()?.visibilityState !== "visible";
  }

  /** The bodies to draw. Someone who stands on the same spot would be a face seen from within. */
  get inSight(): Body[] {
    const { all, own } = this.bodies;
    const isApart = ({ position }: Body) => !own || position.distanceTo(own.position) > BUBBLE_M;
    return this.worn ? all.filter((body) => body === own || isApart(body)) : all;
  }

  /** Returns whether the trigger was pulled. Between connections there is no body, but a desk. */
  update(frame: XRFrame, own: Body | undefined, elapsedS: number): boolean {
    const space = this.stage.renderer.xr.getReferenceSpace();
    const input = space ? this.controllers.read(frame, space) : undefined;
    this.setTracked(input !== undefined);
    if (!input) {
      return false;
    }
    if (own) {
      this.embody(own, input, elapsedS);
    }
    this.signs.update(this.floor.matrix.clone().multiply(input.viewer));
    this.desk?.update(input.viewer, elapsedS);
    this.aim(input.aim);
    this.press(input.began);
    return input.began.use;
  }

  /** `target` is what `caster` has found. */
  showBeam(target?: Target): void {
    const { ray, hit } = this;
    const cellName = hit?.area.element.matches(".cell") ? hit.area.element.title : undefined;
    this.beam.show(ray, (hit ?? target)?.point, cellName ?? target?.label);
  }

  /** Back to the screen. */
  async leave(): Promise<void> {
    await this.stage.renderer.xr.getSession()?.end();
  }

  private get tool(): Tool {
    const run = () =>
      (this.worn ? this.leave() : this.enter()).catch((error: unknown) =>
        this.hud.notices.tell("trouble", String(error)),
      );
    return { id: "vr", label: this.worn ? "Leave" : "VR", key: "", run };
  }

  private async enter(): Promise<void> {
    // At once, while the browser still takes it for the answer to a click.
    const session = await navigator.xr?.requestSession("immersive-vr", {
      requiredFeatures: ["local-floor"],
      optionalFeatures: ["hand-tracking"],
    });
    session?.addEventListener("selectstart", (event) => this.controllers.select(event.inputSource));
    await this.stage.renderer.xr.setSession(session ?? null);
    try {
      const { Desk } = await import("./desk");
      this.desk ??= new Desk(this.hud, this.pictureOf);
    } catch {
      await this.leave();
      throw new Error("The headset's panels did not load. Reload the page.");
    }
    this.desk.reset();
    this.floor.add(this.desk.group);
    this.hud.notices.tell("plain", HINT);
  }

  private begin(): void {
    const { stage, hud } = this;
    this.spot.set(0, 0, 0);
    this.eyeHeightM = EYE_HEIGHT_M.min;
    stage.scene.add(this.floor.add(stage.camera), this.beam.group, this.signs.group);
    hud.inHeadset = true;
    hud.panels.close(hud.bag);
  }

  private end(): void {
    const { stage, hud } = this;
    this.floor.clear();
    stage.scene.remove(this.floor, this.beam.group, this.signs.group);
    stage.resize();
    this.caster = undefined;
    this.setTracked(false);
    hud.inHeadset = false;
    hud.game.changed.emit();
  }

  private embody(own: Body, input: Input, elapsedS: number): void {
    const eyes = new THREE.Vector3().setFromMatrixPosition(input.viewer);
    this.eyeHeightM = THREE.MathUtils.clamp(eyes.y, this.eyeHeightM, EYE_HEIGHT_M.max);
    this.placeFloor(own, eyes, input, elapsedS);
    const root = new THREE.Matrix4().makeRotationY(own.actor.yaw).setPosition(own.position);
    const { game } = this.hud;
    const { hands } = this.bodies.self;
    track(hands, input, root.invert().multiply(this.floor.matrix), this.eyeHeightM);
    hands.drawn = game.drawn;
    game.client?.sendHands(hands);

    const viewer = this.floor.matrix.clone().multiply(input.viewer);
    game.pilot.steer(input.walk, new THREE.Euler().setFromRotationMatrix(viewer, "YXZ").y);
  }

  private setTracked(isTracked: boolean): void {
    this.bodies.self.driver = isTracked ? "hands" : "animation";
    this.hud.game.pilot.keepsYaw = isTracked;
  }

  private placeFloor(
    own: Body,
    eyes: THREE.Vector3,
    { walk, began }: Input,
    elapsedS: number,
  ): void {
    const feet = eyes.clone().setY(0);
    const moving = walk.length() > 0 || began.use || began.turnLeft || began.turnRight;
    this.catchingUpS = moving ? 0 : this.catchingUpS - elapsedS;
    if (this.catchingUpS > 0) {
      this.floor.worldToLocal(this.spot.copy(own.position));
    }
    if (feet.distanceTo(this.spot) > LOST_M) {
      this.spot.copy(feet);
      this.catchingUpS = 0;
    }
    // The play space looks along -Z, and a player along +Z.
    this.floor.rotation.y = own.actor.yaw + Math.PI;
    this.floor.position.copy(own.position).sub(this.spot.clone().applyEuler(this.floor.rotation));
    this.floor.updateMatrixWorld();
    if (!moving && this.catchingUpS <= 0 && feet.distanceTo(this.spot) > STRAY_M) {
      this.catchingUpS = CATCH_UP_S;
      this.floor.localToWorld(feet);
      const { pilot, surroundings } = this.hud.game;
      pilot.stepTo(surroundings.toWorld(feet));
    }
  }

  private aim(aim?: THREE.Matrix4): void {
    const caster = aim && new THREE.Raycaster(new THREE.Vector3(), new THREE.Vector3(0, 0, -1));
    if (aim) {
      caster?.ray.applyMatrix4(this.floor.matrix.clone().multiply(aim));
    }
    this.ray = caster?.ray;
    this.hit = this.desk?.point(caster);
    this.caster = this.hit || this.hud.entrance.panel() ? undefined : caster;
  }

  private press({ turnLeft, turnRight, up, down, use, draw, deposit, back }: Input["began"]): void {
    const { hud, desk } = this;
    if (turnLeft || turnRight) {
      hud.game.pilot.turn(turnLeft ? SNAP_TURN : -SNAP_TURN);
    }
    if (up || down) {
      desk?.scroll(up ? -1 : 1);
    }
    if (use && desk?.press()) {
      this.controllers.pulse();
    }
    if (draw) {
      hud.game.toggleDrawn();
    }
    if (deposit) {
      void hud.bank.depositGathered();
    }
    if (back) {
      hud.escape();
    }
  }
}
