// Finds what a ray points at, and says what a click on it would do.

import * as THREE from "three";
import type { Known } from "../bridge/known";
import type { Command } from "../bridge/messages";
import type { ResourceEntity } from "../resources/entity";
import type { Field } from "../resources/field";
import type { Props } from "../stage/props";
import { distanceToProxy } from "./proxy";

const REACH_M = 200;
const VERBS: Partial<Record<string, string>> = {
  woodcutting: "Chop",
  mining: "Mine",
  fishing: "Fish",
};

export interface Target {
  command: Command;
  point: THREE.Vector3;
  /** The ground has neither. */
  label?: string;
  mesh?: THREE.Object3D | null;
}

export class Targets {
  constructor(
    private readonly known: Known,
    private readonly field: Field,
    private readonly props: Props,
  ) {}

  find(caster: THREE.Raycaster): Target | undefined {
    const [resource, resourceM] = nearest(caster, this.field.entities.values());
    const [prop, propM] = nearest(caster, this.props.all);
    if (prop && propM < resourceM) {
      return {
        command: prop.command,
        point: prop.node.position,
        label: prop.label,
        mesh: prop.mesh,
      };
    }
    return resource ? this.ofResource(resource) : this.onGround(caster.ray);
  }

  private ofResource(entity: ResourceEntity): Target {
    const { name, skill, level } = entity.kind;
    const own = this.known.self?.skills.find(({ id }) => id === skill)?.level ?? 1;
    const note = entity.depleted ? " (depleted)" : own < level ? ` (needs ${skill} ${level})` : "";
    return {
      command: { type: "gather", id: entity.resourceId },
      point: entity.node.position,
      label: `${VERBS[skill] ?? "Gather"} ${name}${note}`,
      mesh: entity.getHighlightRoot(),
    };
  }

  private onGround(ray: THREE.Ray): Target | undefined {
    const ground = new THREE.Plane(
      THREE.Object3D.DEFAULT_UP,
      -(this.known.ownBody?.position.y ?? 0),
    );
    const point = ray.intersectPlane(ground, new THREE.Vector3());
    if (!point || point.distanceTo(ray.origin) > REACH_M) {
      return undefined;
    }
    return { command: { type: "walkTo", place: [point.x, point.z] }, point };
  }
}

function nearest<T extends { proxy: THREE.Mesh }>(
  caster: THREE.Raycaster,
  things: Iterable<T>,
): [T | undefined, number] {
  let best: [T | undefined, number] = [undefined, REACH_M];
  for (const thing of things) {
    const distanceM = distanceToProxy(caster, thing.proxy);
    if (distanceM < best[1]) {
      best = [thing, distanceM];
    }
  }
  return best;
}
