// The scene that the player stands in, apart from the bodies.

import * as THREE from "three";
import type { ItemModels } from "./assets/item_models";
import type { Library } from "./assets/library";
import type { Bodies } from "./avatars/bodies";
import type { Game } from "./game/game";
import type { Update } from "./game/surroundings";
import { Highlight } from "./play/highlight";
import { Targets } from "./play/targets";
import { Field } from "./resources/field";
import { cutRoof, cutTowards } from "./stage/cutaway";
import { Land } from "./stage/land";
import { LevelView } from "./stage/level_view";
import { ObjectsView } from "./stage/objects";
import { Props } from "./stage/props";
import { setWaterTime } from "./stage/water";

export class World {
  readonly group = new THREE.Group();
  readonly field: Field;
  readonly land: Land;
  readonly level: LevelView;
  readonly props: Props;
  readonly objects: ObjectsView;
  readonly targets: Targets;
  readonly highlight = new Highlight();

  constructor(
    game: Game,
    readonly bodies: Bodies,
    models: ItemModels,
    library: Library,
  ) {
    this.field = new Field(game, library);
    this.land = new Land(this.field);
    this.level = new LevelView(game);
    this.props = new Props(game, models);
    this.objects = new ObjectsView(game, models);
    this.targets = new Targets(game, this);
    const parts = [this.land, this.level, this.field, this.props, this.objects, this.highlight];
    this.group.add(...parts.map(({ group }) => group));
    library.loaded.listen(() => this.objects.renew());
  }

  apply(update: Update): void {
    this.level.update();
    this.field.apply(update);
    this.land.apply(update);
    this.land.group.visible = !this.level.isShown;
    this.props.apply(update);
    if (update.whereabouts) {
      this.objects.renew();
    }
  }

  /** Opens the view from the camera to the player. A headset, which has no `eye`, sees all whole. */
  cutAway(feet: THREE.Vector3, eye: THREE.Vector3 | undefined, elapsedS: number): void {
    cutTowards(feet, eye);
    cutRoof(eye && this.level.roofOver(feet, eye), elapsedS);
  }

  /** Detail is measured from the player, so turning the camera changes nothing. */
  update(feet: THREE.Vector3, timeS: number, elapsedS: number): void {
    this.field.update(feet, elapsedS);
    this.land.update(feet, elapsedS);
    this.objects.update(this.bodies.all, elapsedS);
    this.highlight.update(elapsedS);
    setWaterTime(timeS);
  }
}
