// Playing in a headset: its head and hands go out as poses, and its sticks and trigger play.

import * as THREE from "three";
import type { Bodies, Body } from "../avatars/bodies";
import type { Hud } from "../hud/hud";
import type { Stage } from "../stage/stage";
import { Controllers, type Input } from "./controllers";
import { Signs } from "./signs";
import { track } from "./tracking";

const SNAP_TURN = Math.PI / 6;
/** A player who steps this far from their root takes it with them. Leaning is not a move. */
const STRAY_M = 0.9;
const CATCH_UP_S = 0.6;
/** Farther than this is a teleport, or a play space whose middle is elsewhere. */
const LOST_M = 1.9;
const EYE_HEIGHT_M = { min: 1, max: 2.3 };

export class Headset {
  readonly signs: Signs;
  /** What the right controller points at, during a session. */
  caster?: THREE.Raycaster;
  /** The play space, in the world. */
  private readonly floor = new THREE.Group();
  private readonly controllers = new Controllers();
  private readonly beam = new THREE.Mesh(
    new THREE.BoxGeometry(0.003, 0.003, 1.5).translate(0, 0, -0.8),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.35 }),
  );
  /** The spot of the play space that the player's root stands on. */
  private readonly spot = new THREE.Vector3();
  /** For this long the root walks to where the player has stepped, and the play space stays put. */
  private catchingUpS = 0;
  private eyeHeightM = EYE_HEIGHT_M.min;

  constructor(
    private readonly stage: Stage,
    private readonly hud: Hud,
    private readonly bodies: Bodies,
  ) {
    this.signs = new Signs(bodies);
    hud.notices.told.listen(({ text }) => this.worn && this.signs.tell(text));
    this.beam.matrixAutoUpdate = false;
    stage.renderer.xr.enabled = true;
    stage.renderer.xr.addEventListener("sessionstart", () => this.begin());
    stage.renderer.xr.addEventListener("sessionend", () => this.end());
    const run = () =>
      this.enter().catch((error: unknown) => hud.notices.tell("trouble", String(error)));
    void navigator.xr?.isSessionSupported("immersive-vr").then((supported) => {
      if (supported) {
        hud.extraTools.push(() => ({ id: "vr", label: "VR", key: "", run }));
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

  /** Returns whether the trigger was pulled. */
  update(frame: XRFrame, own: Body, elapsedS: number): boolean {
    const space = this.stage.renderer.xr.getReferenceSpace();
    const input = space ? this.controllers.read(frame, space) : undefined;
    this.setTracked(input !== undefined);
    if (!input) {
      return false;
    }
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
    this.signs.update(viewer, elapsedS);
    this.aim(input.aim);
    this.press(input.began);
    return input.began.use;
  }

  private async enter(): Promise<void> {
    const session = await navigator.xr?.requestSession("immersive-vr", {
      requiredFeatures: ["local-floor"],
    });
    await this.stage.renderer.xr.setSession(session ?? null);
  }

  private begin(): void {
    this.spot.set(0, 0, 0);
    this.eyeHeightM = EYE_HEIGHT_M.min;
    this.stage.scene.add(this.floor.add(this.stage.camera, this.beam), this.signs.group);
  }

  private end(): void {
    this.stage.camera.removeFromParent();
    this.stage.scene.remove(this.floor, this.signs.group);
    this.stage.resize();
    this.caster = undefined;
    this.setTracked(false);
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
      pilot.goTo(surroundings.toWorld(feet));
    }
  }

  private aim(aim?: THREE.Matrix4): void {
    this.beam.visible = aim !== undefined;
    this.caster = aim && new THREE.Raycaster(new THREE.Vector3(), new THREE.Vector3(0, 0, -1));
    if (aim) {
      this.beam.matrix.copy(aim);
      this.caster?.ray.applyMatrix4(this.floor.matrix.clone().multiply(aim));
    }
  }

  private press({ turnLeft, turnRight, draw, deposit }: Input["began"]): void {
    if (turnLeft || turnRight) {
      this.hud.game.pilot.turn(turnLeft ? SNAP_TURN : -SNAP_TURN);
    }
    if (draw) {
      this.hud.game.toggleDrawn();
    }
    if (deposit) {
      void this.hud.bank.depositGathered();
    }
  }
}
