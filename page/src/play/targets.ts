// Finds what a ray points at, and says what a click on it would do.

import * as THREE from "three";
import type { Bodies, Body } from "../avatars/bodies";
import type { Game } from "../game/game";
import { Signal } from "../game/signal";
import type { ResourceEntity } from "../resources/entity";
import type { Field } from "../resources/field";
import type { Prop, Props } from "../stage/props";
import { distanceToProxy } from "./proxy";

const REACH_M = 200;
/** How far a key looks for something to use. */
const NEAR_M = 6;
const BODY_RADIUS_M = 0.3;
const VERBS: Partial<Record<string, string>> = {
  woodcutting: "Chop",
  mining: "Mine",
  fishing: "Fish",
};

export interface Target {
  use(): void;
  point: THREE.Vector3;
  /** The ground has neither. */
  label?: string;
  mesh?: THREE.Object3D | null;
}

export class Targets {
  /** Another player was clicked. */
  readonly picked = new Signal<Body>();

  constructor(
    private readonly game: Game,
    private readonly bodies: Bodies,
    private readonly field: Field,
    private readonly props: Props,
  ) {}

  /** Players come last, or a crowd would keep everyone from the tree that it stands round. */
  find(caster: THREE.Raycaster): Target | undefined {
    const away = ({ proxy }: { proxy: THREE.Mesh }) => distanceToProxy(caster, proxy);
    const thing = nearest<Prop | ResourceEntity>(this.things, away, REACH_M);
    return thing ? this.of(thing) : (this.playerAt(caster.ray) ?? this.onGround(caster.ray));
  }

  /** For those who play by keys. */
  nearestTo(place: THREE.Vector3): Target | undefined {
    const things = this.things.filter((thing) => !("depleted" in thing && thing.depleted));
    const thing = nearest(things, ({ node }) => node.position.distanceTo(place), NEAR_M);
    return thing && this.of(thing);
  }

  private get things(): (Prop | ResourceEntity)[] {
    return [...this.field.entities.values(), ...this.props.all];
  }

  private of(thing: Prop | ResourceEntity): Target {
    const point = thing.node.position;
    if ("use" in thing) {
      return { use: thing.use, point, label: thing.label, mesh: thing.mesh };
    }
    const { name, skill, level } = thing.kind;
    const isBeyond = this.game.levelIn(skill) < level;
    const note = thing.depleted ? " (depleted)" : isBeyond ? ` (needs ${skill} ${level})` : "";
    return {
      use: () => this.game.gather(thing.resourceId),
      point,
      label: `${VERBS[skill ?? ""] ?? "Gather"} ${name}${note}`,
      mesh: thing.getHighlightRoot(),
    };
  }

  private playerAt(ray: THREE.Ray): Target | undefined {
    const away = (body: Body) =>
      body !== this.bodies.own &&
      ray.distanceSqToSegment(body.position, body.crown) < BODY_RADIUS_M ** 2
        ? ray.origin.distanceTo(body.position)
        : Infinity;
    const body = nearest(this.bodies.all, away, REACH_M);
    return body && { use: () => this.picked.emit(body), point: body.position, label: body.name };
  }

  private onGround(ray: THREE.Ray): Target | undefined {
    const { pilot, surroundings } = this.game;
    const ground = new THREE.Plane(THREE.Object3D.DEFAULT_UP, -(this.bodies.own?.position.y ?? 0));
    const point = ray.intersectPlane(ground, new THREE.Vector3());
    if (!point || point.distanceTo(ray.origin) > REACH_M) {
      return undefined;
    }
    const [x, , z] = surroundings.toWorld(point);
    return { use: () => pilot.goTo([x, pilot.position.y, z]), point };
  }
}

function nearest<T>(things: T[], away: (thing: T) => number, withinM: number): T | undefined {
  let [best, bestM]: [T | undefined, number] = [undefined, withinM];
  for (const thing of things) {
    const distanceM = away(thing);
    if (distanceM < bestM) {
      [best, bestM] = [thing, distanceM];
    }
  }
  return best;
}
