// Joins the parts of the page, and draws its frames.

import type { Rig } from "gatherd-client/rig";
import * as THREE from "three";
import { ItemModels } from "./assets/item_models";
import { Library } from "./assets/library";
import { Bodies } from "./avatars/bodies";
import { Crowd } from "./avatars/crowd";
import { lower } from "./avatars/wading";
import { FittingRoom } from "./fitting/room";
import { Game } from "./game/game";
import { Hud } from "./hud/hud";
import { Keys } from "./play/keys";
import { Orbit } from "./play/orbit";
import { Pointer } from "./play/pointer";
import type { Target } from "./play/targets";
import type { Stage } from "./stage/stage";
import { BROWSER_FILES } from "./ui/files";
import { iconsOf } from "./ui/icons";
import { NameTags } from "./ui/name_tags";
import { Screen } from "./ui/screen";
import { VoiceChat } from "./voice";
import { World } from "./world";
import { Grasp } from "./xr/grasp";
import { Headset } from "./xr/headset";

const ORIGIN = new THREE.Vector3();
const WORLD = { lookAt: new THREE.Vector3(0, 1.5, 0), shadowsM: 38 };
const FITTING_SHADOWS_M = 4;

export class App {
  readonly game = new Game();
  readonly hud = new Hud(this.game, BROWSER_FILES);
  readonly voice = new VoiceChat(this.hud);
  readonly orbit = new Orbit();
  readonly library: Library;
  readonly bodies: Bodies;
  readonly world: World;
  readonly crowd: Crowd;
  readonly fitting: FittingRoom;
  readonly headset: Headset;
  private readonly grasp: Grasp;
  private readonly screen: Screen;
  private readonly tags = new NameTags(this.game);
  private readonly pointer: Pointer;
  private readonly keys: Keys;
  /** Where the player last stood, which outlasts a lost connection. */
  private readonly feet = new THREE.Vector3();
  private drawnAtS = 0;

  constructor(
    readonly stage: Stage,
    rig: Rig,
  ) {
    const { game, hud } = this;
    const library = (this.library = new Library(rig));
    const models = new ItemModels(library);
    const icons = iconsOf(models);
    this.bodies = new Bodies(game, library);
    this.world = new World(game, this.bodies, models, library);
    this.crowd = new Crowd(game, models);
    this.fitting = new FittingRoom(game, models, library);
    this.headset = new Headset(stage, hud, this.bodies, icons);
    this.grasp = new Grasp(stage.renderer.xr, game, this.world.objects);
    this.screen = new Screen(hud, icons);

    const orbit = () => (this.fitting.open ? this.fitting.orbit : this.orbit);
    this.pointer = new Pointer(stage.canvas, {
      drag: (across, down) => orbit().drag(across, down),
      zoom: (factor) => orbit().zoom(factor),
      click: () => this.use(this.target()),
    });
    this.keys = new Keys(
      (code) => this.actionOf(code),
      () => this.steerByKeys(),
    );
    library.failed.listen((why) => hud.notices.tell("trouble", why));
    game.level.failed.listen((why) => hud.notices.tell("trouble", why));
    this.world.targets.picked.listen(({ playerId: id, name }) =>
      hud.carrying.object ? hud.carrying.give(id) : hud.people.show({ id, name }),
    );
    hud.menu.extras.push({ label: "Fitting room", run: () => this.openFittingRoom() });
    stage.scene.add(this.world.group, this.crowd.group, this.fitting.group);
    stage.renderer.setAnimationLoop((timeMs, frame?: XRFrame) => this.draw(timeMs / 1000, frame));
  }

  /** Its controls are on the screen. */
  private async openFittingRoom(): Promise<void> {
    await this.headset.leave();
    this.fitting.toggle();
  }

  private actionOf(code: string): (() => unknown) | undefined {
    const { game, hud, fitting } = this;
    if (fitting.open || hud.entrance.panel()) {
      return code === "Escape" && fitting.open ? () => fitting.toggle() : undefined;
    }
    const actions: Partial<Record<string, () => unknown>> = {
      F10: () => game.toggleTracking(),
      KeyR: () => game.toggleDrawn(),
      KeyE: () => this.use(this.world.targets.nearestTo(this.feet)),
      KeyT: () => this.throwAt(this.pointedAt()),
      KeyF: () => hud.carrying.give(),
      KeyQ: () => hud.carrying.drop(),
      Enter: () => this.screen.focusChat(),
      NumpadEnter: () => this.screen.focusChat(),
      Escape: () => hud.escape(),
    };
    return actions[code] ?? hud.tools.find(({ key }) => key === code)?.run;
  }

  private pointedAt(): Target | undefined {
    const caster = this.headset.worn ? this.headset.caster : this.pointer.caster(this.stage.camera);
    return caster && !this.fitting.open ? this.world.targets.find(caster) : undefined;
  }

  private target(): Target | undefined {
    const target = this.pointedAt();
    return target && this.hud.carrying.isAiming
      ? { ...target, label: "Throw here", use: () => this.throwAt(target) }
      : target;
  }

  private throwAt(target?: Target): void {
    this.hud.carrying.throw(target?.point.clone().add(this.game.surroundings.origin));
  }

  private use(target?: Target): void {
    if (target) {
      this.world.highlight.mark(target.point);
      target.use();
    }
  }

  private steerByKeys(): void {
    const direction = this.fitting.open ? new THREE.Vector2() : this.keys.direction;
    this.game.pilot.steer(direction, this.orbit.yaw);
  }

  private follow(elapsedS: number): void {
    const { game, hud, world, bodies, headset } = this;
    game.motion.step();
    // While a menu is open, libgather shows others no head or hands.
    game.client?.setMenuOpen(hud.panels.has(hud.menu) || this.fitting.open || headset.inSystemMenu);
    hud.update();
    const wasIndoors = world.land.indoors;
    world.apply(game.surroundings.takeUpdate(game.pilot.position));
    if (world.land.indoors !== wasIndoors) {
      this.orbit.resetPitch(!wasIndoors);
    }
    this.voice.update(bodies.own, this.stage.camera);
    bodies.update(elapsedS);
    this.feet.copy(bodies.own?.position ?? this.feet);
    // A headset's own body must stay where the player's really is.
    for (const body of bodies.all.filter((each) => !(headset.worn && each === bodies.own))) {
      lower(body, world.land.depthAt(body.position));
    }
  }

  private play(elapsedS: number, frame?: XRFrame): void {
    const { own } = this.bodies;
    const { world, stage, feet } = this;
    if (!frame) {
      this.steerByKeys();
      this.orbit.aim(stage.camera, feet.clone().add(WORLD.lookAt), (ray) =>
        world.level.roomBehind(ray),
      );
    } else if (this.headset.update(frame, own, elapsedS)) {
      this.use(this.target());
    }
    world.cutAway(feet, frame ? undefined : stage.camera.position, elapsedS);
    const target = this.target();
    this.world.highlight.show(target?.mesh);
    this.headset.showBeam(target);
    this.screen.showTooltip(target?.label, this.pointer.place);
  }

  private draw(timeS: number, frame?: XRFrame): void {
    const { stage, bodies, world, fitting } = this;
    const elapsedS = Math.max(0, timeS - this.drawnAtS);
    this.drawnAtS = timeS;
    if (!this.hud.entrance.hasPlayed) {
      return;
    }
    this.follow(elapsedS);
    world.group.visible = !fitting.open;
    if (fitting.open) {
      this.crowd.show([fitting.update(elapsedS)]);
      fitting.orbit.aim(stage.camera, fitting.target);
      stage.render(ORIGIN, FITTING_SHADOWS_M, false);
      return;
    }
    this.play(elapsedS, frame);
    this.grasp.update(frame && bodies.own, timeS);
    this.crowd.show(this.headset.inSight, frame && bodies.own);
    world.update(this.feet, timeS, elapsedS);
    stage.render(this.feet, WORLD.shadowsM, !world.land.indoors);
    this.tags.show(frame ? [] : bodies.all, this.feet, stage.camera);
  }
}
