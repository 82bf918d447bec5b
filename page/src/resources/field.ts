// All the resources in range.

import type { Resource } from "gatherd-client";
import * as THREE from "three";
import type { Library } from "../assets/library";
import { memo } from "../assets/memo";
import type { Kind } from "../game/catalog";
import type { Game } from "../game/game";
import type { Update } from "../game/surroundings";
import { type Design, Designs } from "./designs";
import { ResourceEntity } from "./entity";

export class Field {
  readonly group = new THREE.Group();
  readonly entities = new Map<number, ResourceEntity>();
  readonly designs: Designs;
  private readonly eye = new THREE.Vector3();

  constructor(
    private readonly game: Game,
    library: Library,
  ) {
    this.group.name = "resources";
    this.designs = new Designs(this.group, library);
  }

  apply({ resources, resourcesChanged = [], resourcesLeft = [] }: Update): void {
    const present = new Set(resources?.map(({ id }) => id));
    const left = resources
      ? [...this.entities.keys()].filter((id) => !present.has(id))
      : resourcesLeft;
    left.forEach((id) => this.remove(id));

    const designs = new Map<Kind, Promise<Design>>();
    for (const resource of resources ?? resourcesChanged) {
      const kind = this.game.catalog.kinds.get(resource.kind ?? "");
      if (kind) {
        this.put(
          resource,
          kind,
          memo(designs, kind, () => this.designs.of(kind)),
        );
      }
    }
  }

  update(eye: THREE.Vector3, elapsedS: number): void {
    this.eye.copy(eye);
    for (const entity of this.entities.values()) {
      entity.strategy?.update(entity, elapsedS);
    }
  }

  private put(resource: Resource, kind: Kind, design: Promise<Design>): void {
    const entity = this.entities.get(resource.id);
    if (entity?.design === design) {
      entity.kind = kind;
      entity.apply(resource);
      return;
    }
    this.remove(resource.id);
    this.entities.set(
      resource.id,
      new ResourceEntity(resource, kind, design, this.eye, this.group),
    );
  }

  private remove(id: number): void {
    this.entities.get(id)?.destroy();
    this.entities.delete(id);
  }
}
