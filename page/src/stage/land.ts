// What the player stands on: a room, or terrain that follows them and what is in range.

import type { Fixture } from "gatherd-client";
import * as THREE from "three";
import { PAINT } from "../art/sculpt";
import type { Update } from "../game/surroundings";
import type { Field } from "../resources/field";
import { isRoom, roomGeometry } from "./room";
import { type Cover, type Landmark, Survey } from "./survey";
import { bedHeight, Terrain } from "./terrain";

const RECENTRE_M = 16;
const REBUILD_INTERVAL_S = 1;
const REMEMBERED_SPOTS_MAX = 2000;
/** Fishing spots this near each other share a pond. */
const POND_SPAN_M = 8;

const COVERS: Partial<Record<string, Cover>> = { tree: "shade", ore: "gravel", rock: "gravel" };

export class Land {
  readonly group = new THREE.Group();
  indoors = false;
  private readonly terrain = new Terrain();
  private readonly room = new THREE.Mesh(undefined, PAINT);
  private readonly centre = new THREE.Vector3(Infinity, 0, 0);
  /** Wherever a fishing spot has been, or a pond would wander with its fish. */
  private readonly waters = new Map<string, Landmark>();
  private survey?: Survey;
  private fixtures: Fixture[] = [];
  private whereabouts = "";
  private resourceCount = 0;
  private stale = true;
  private sinceBuiltS = Infinity;

  constructor(private readonly field: Field) {
    this.room.receiveShadow = true;
    this.room.name = "room";
    this.group.add(this.terrain.group, this.room);
  }

  apply({ whereabouts, fixtures, resources, resourcesChanged }: Update): void {
    if (whereabouts) {
      this.enter(whereabouts);
    }
    this.fixtures = fixtures ?? this.fixtures;
    const wetBefore = this.waters.size;
    for (const { id, position } of resources ?? resourcesChanged ?? []) {
      if (this.field.entities.get(id)?.kind.type === "fishing_spot") {
        this.flood(position[0], position[2]);
      }
    }
    this.stale ||= !!fixtures || this.waters.size !== wetBefore;
    this.stale ||= this.resourceCount !== this.field.entities.size;
    this.resourceCount = this.field.entities.size;
  }

  update(feet: THREE.Vector3, elapsedS: number): void {
    this.group.position.y = feet.y;
    this.sinceBuiltS += elapsedS;
    if (Math.hypot(feet.x - this.centre.x, feet.z - this.centre.z) > RECENTRE_M) {
      this.centre.copy(feet).round();
      this.stale = true;
    }
    if (
      this.stale &&
      this.group.visible &&
      !this.indoors &&
      this.sinceBuiltS >= REBUILD_INTERVAL_S
    ) {
      this.survey = new Survey(this.centre, this.landmarks());
      this.terrain.build(this.survey, this.centre);
      this.stale = false;
      this.sinceBuiltS = 0;
    }
  }

  /** How far below the ground the bed of a pond is, or 0. */
  depthAt({ x, z }: THREE.Vector3): number {
    return this.group.visible ? -bedHeight({ water: this.survey?.waterAt(x, z) ?? 0 }) : 0;
  }

  private enter({ space, origin }: NonNullable<Update["whereabouts"]>): void {
    const whereabouts = JSON.stringify([space, origin]);
    if (whereabouts === this.whereabouts) {
      return;
    }
    this.whereabouts = whereabouts;
    this.waters.clear();
    this.survey = undefined;
    this.stale = true;
    this.sinceBuiltS = Infinity;
    this.indoors = this.room.visible = isRoom(space);
    this.terrain.group.visible = !this.indoors;
    if (this.indoors) {
      this.room.geometry.dispose();
      this.room.geometry = roomGeometry(space);
    }
  }

  private flood(x: number, z: number): void {
    const key = `${Math.round(x)} ${Math.round(z)}`;
    if (this.waters.size >= REMEMBERED_SPOTS_MAX) {
      this.waters.delete(this.waters.keys().next().value ?? key);
    }
    this.waters.set(key, this.waters.get(key) ?? { cover: "water", x, z });
  }

  private *landmarks(): Iterable<Landmark> {
    for (const { kind, node } of this.field.entities.values()) {
      const cover = COVERS[kind.type];
      if (cover) {
        yield { cover, x: node.position.x, z: node.position.z };
      }
    }
    yield* withMidpoints([...this.waters.values()], POND_SPAN_M);
    const paths = this.fixtures.map(({ position: [x, , z] }): Landmark => ({
      cover: "path",
      x,
      z,
    }));
    yield* withMidpoints(paths, 12);
  }
}

/** Joins each landmark to a few of those within the span. */
function* withMidpoints(landmarks: Landmark[], spanM: number): Iterable<Landmark> {
  for (const [index, a] of landmarks.entries()) {
    yield a;
    for (const b of landmarks.slice(index + 1, index + 8)) {
      if (Math.hypot(a.x - b.x, a.z - b.z) < spanM) {
        yield { cover: a.cover, x: (a.x + b.x) / 2, z: (a.z + b.z) / 2 };
      }
    }
  }
}
