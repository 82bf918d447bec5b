// Finds what a ray points at, and says what a click on it would do.

import * as THREE from "three";
import type { Body } from "../avatars/bodies";
import type { Game } from "../game/game";
import { Signal } from "../game/signal";
import { DOWN, raised, UP } from "../game/walls";
import { titled } from "../hud/words";
import { ResourceEntity } from "../resources/entity";
import { ShownObject } from "../stage/objects";
import type { Prop } from "../stage/props";
import type { World } from "../world";
import { distanceTo, missOf } from "./proxy";

const REACH_M = 200;
/** How far a key looks for something to use. */
const NEAR_M = 6;
const BODY_RADIUS_M = 0.3;
/** Things that are hit within this of each other overlap, and the one that is aimed at wins. */
const OVERLAP_M = 2;
/** How much farther off a thing counts if a wall is in the way of it, or it would be refused. */
const HANDICAP_M = { walledOff: 3, refused: 0.05 };
/** A click on a wall leads to the floor this far before it. */
const WALL_CLEARANCE_M = 0.3;
const VERBS: Partial<Record<string, string>> = {
  woodcutting: "Chop",
  mining: "Mine",
  fishing: "Fish",
};

type Thing = Prop | ResourceEntity | ShownObject;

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
    private readonly world: World,
  ) {}

  /**
   * Players come after things, or a crowd would keep everyone from the tree that it stands round.
   * For whoever has something to give they come first.
   */
  find(caster: THREE.Raycaster): Target | undefined {
    const withinM = Math.min(REACH_M, this.world.level.cast(caster.ray)?.distance ?? Infinity);
    const player = this.playerAt(caster.ray, withinM);
    const thing = this.thingAt(caster, withinM);
    const isGiving = player && this.game.objects.held.length > 0;
    return thing && !isGiving ? this.of(thing) : (player ?? this.onGround(caster.ray));
  }

  /** For those who play by keys. */
  nearestTo(place: THREE.Vector3): Target | undefined {
    const away = ({ node }: Thing) => node.position.distanceTo(place);
    const near = this.things.filter(
      (thing) => away(thing) < NEAR_M && !(thing instanceof ResourceEntity && thing.depleted),
    );
    const thing = least(near, (each) => away(each) + this.handicapOf(each));
    return thing && this.of(thing);
  }

  private get things(): Thing[] {
    const { field, props, objects } = this.world;
    const free = [...objects.shown.values()].filter(({ object }) =>
      this.game.objects.canGrab(object),
    );
    return [...field.entities.values(), ...props.all, ...free];
  }

  private thingAt(caster: THREE.Raycaster, withinM: number): Thing | undefined {
    const hits: [Thing, number][] = [];
    for (const thing of this.things) {
      const distanceM = distanceTo(caster, thing);
      if (distanceM < withinM) {
        hits.push([thing, distanceM]);
      }
    }
    const firstM = Math.min(...hits.map(([, distanceM]) => distanceM));
    const overlapping = hits.flatMap(([thing, atM]) => (atM < firstM + OVERLAP_M ? [thing] : []));
    return least(overlapping, (thing) => missOf(caster, thing) + this.handicapOf(thing));
  }

  private handicapOf(thing: Thing): number {
    const { ground, pilot, surroundings } = this.game;
    const place = thing.node.position.clone().add(surroundings.origin);
    if (ground?.walls?.letUse(pilot.position, place) === false) {
      return HANDICAP_M.walledOff;
    }
    return thing instanceof ResourceEntity && this.obstacleTo(thing) ? HANDICAP_M.refused : 0;
  }

  private obstacleTo({ kind: { skill, level }, depleted }: ResourceEntity): string {
    return depleted
      ? "depleted"
      : this.game.levelIn(skill) < level
        ? `needs ${skill} ${level}`
        : "";
  }

  private of(thing: Thing): Target {
    const shown = { point: thing.node.position, mesh: thing.getHighlightRoot() };
    if (thing instanceof ShownObject) {
      const { id, kind, held } = thing.object;
      const label = `${held ? "Take" : "Pick up"} ${titled(kind)}`;
      return { ...shown, label, use: () => this.game.objects.fetch(id) };
    }
    if (thing instanceof ResourceEntity) {
      const { name, skill } = thing.kind;
      const obstacle = this.obstacleTo(thing);
      const label = `${VERBS[skill ?? ""] ?? "Gather"} ${name}${obstacle && ` (${obstacle})`}`;
      return { ...shown, label, use: () => this.game.gather(thing.resourceId) };
    }
    return { ...shown, label: thing.label, use: thing.use };
  }

  private playerAt(ray: THREE.Ray, withinM: number): Target | undefined {
    const { all, own } = this.world.bodies;
    const away = ({ crown }: Body) => ray.origin.distanceTo(crown);
    const isHit = (body: Body) =>
      ray.distanceSqToSegment(body.position, body.crown) < BODY_RADIUS_M ** 2;
    const body = least(
      all.filter((each) => each !== own && isHit(each) && away(each) < withinM),
      away,
    );
    const held = this.game.objects.lastTaken;
    const gift = held ? `Give ${titled(held.kind)} to ` : "";
    return (
      body && { use: () => this.picked.emit(body), point: body.position, label: gift + body.name }
    );
  }

  /** Where the ray meets the ground or a wall. */
  private placeAt(ray: THREE.Ray): THREE.Vector3 | undefined {
    const { level, bodies } = this.world;
    const hit = level.cast(ray);
    const flat = new THREE.Plane(UP, -(bodies.own?.position.y ?? 0));
    const point = hit
      ? hit.point.addScaledVector(hit.normal.setY(0), WALL_CLEARANCE_M)
      : ray.intersectPlane(flat, new THREE.Vector3());
    return point && point.distanceTo(ray.origin) <= REACH_M ? point : undefined;
  }

  private onGround(ray: THREE.Ray): Target | undefined {
    const { ground, pilot, surroundings } = this.game;
    const place = this.placeAt(ray)?.add(surroundings.origin);
    if (!place) {
      return undefined;
    }
    const floor = ground?.walls?.cast(raised(place, WALL_CLEARANCE_M), DOWN)?.point;
    const goal = floor ?? place.setY(pilot.position.y);
    return { use: () => pilot.goTo(goal.toArray()), point: goal.clone().sub(surroundings.origin) };
  }
}

function least<T>(things: T[], measure: (thing: T) => number): T | undefined {
  let [best, bestM]: [T | undefined, number] = [undefined, Infinity];
  for (const thing of things) {
    const measureM = measure(thing);
    if (measureM < bestM) {
      [best, bestM] = [thing, measureM];
    }
  }
  return best;
}
