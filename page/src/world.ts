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
import { Land } from "./stage/land";
import { Props } from "./stage/props";
import { setWaterTime } from "./stage/water";

export class World {
  readonly group = new THREE.Group();
  readonly field: Field;
  readonly land: Land;
  readonly props: Props;
  readonly targets: Targets;
  readonly highlight = new Highlight();

  constructor(game: Game, bodies: Bodies, models: ItemModels, library: Library) {
    this.field = new Field(game, library);
    this.land = new Land(this.field);
    this.props = new Props(game, models);
    this.targets = new Targets(game, bodies, this.field, this.props);
    this.group.add(this.land.group, this.field.group, this.props.group, this.highlight.group);
  }

  apply(update: Update): void {
    this.field.apply(update);
    this.land.apply(update);
    this.props.apply(update);
  }

  /** Detail is measured from the player, so turning the camera changes nothing. */
  update(feet: THREE.Vector3, timeS: number, elapsedS: number): void {
    this.field.update(feet, elapsedS);
    this.land.update(feet, elapsedS);
    this.highlight.update(elapsedS);
    setWaterTime(timeS);
  }
}
