// What stands around the player, as the scene needs it: only what has changed since the last frame,
// in metres from an origin near the player, since a graphics card has only 32-bit floats.

import type * as Gather from "gatherd-client";
import { Vector3 } from "three";
import type { Connection } from "./connection";

/** How far the player gets from the origin before it moves. */
const ORIGIN_RANGE_M = 1024;

export type Place = Gather.Vector3;

export interface Space extends Gather.Space {
  isFirst: boolean;
}

/** What is missing has not changed. */
export interface Update {
  /** The space or the origin may be another. All else is then there too. */
  whereabouts?: { space: Space; origin: Place };
  resources?: Gather.Resource[];
  resourcesChanged?: Gather.Resource[];
  resourcesLeft?: number[];
  groundItems?: Gather.GroundItem[];
  fixtures?: Gather.Fixture[];
}

export class Surroundings {
  readonly origin = new Vector3();
  space?: Space;
  private readonly stale = new Set<"all" | "groundItems" | "fixtures">();
  /** Null for one that has left. */
  private readonly resources = new Map<number, Gather.Resource | null>();

  constructor(private readonly connection: Connection) {
    for (const change of ["Entered", "Moved", "Depleted", "Respawned"] as const) {
      connection.on(`resource${change}`, (resource) => this.resources.set(resource.id, resource));
    }
    connection.on("resourceLeft", ({ id }) => this.resources.set(id, null));
    for (const change of ["Entered", "Left"] as const) {
      connection.on(`groundItem${change}`, () => this.stale.add("groundItems"));
      connection.on(`fixture${change}`, () => this.stale.add("fixtures"));
    }
    connection.on("placed", ({ space }) => space !== this.space?.id && this.renew());
  }

  /** The next update has everything. */
  renew(): void {
    this.stale.add("all");
  }

  /** While there is no connection nothing changes, so the page keeps the land that it last saw. */
  takeUpdate(player: Vector3): Update {
    const world = this.connection.client?.world;
    if (!world || !this.connection.playing) {
      return {};
    }
    this.follow(player);
    const all = this.stale.has("all");
    const changed = [...this.resources.values()].filter((resource) => resource !== null);
    const update: Update = {
      whereabouts: all ? this.locate(world) : undefined,
      resources: all ? this.near(world.resources) : undefined,
      resourcesChanged: this.near(changed),
      resourcesLeft: [...this.resources.keys()].filter((id) => !this.resources.get(id)),
      groundItems: all || this.stale.has("groundItems") ? this.near(world.groundItems) : undefined,
      fixtures: all || this.stale.has("fixtures") ? this.near(world.fixtures) : undefined,
    };
    this.stale.clear();
    this.resources.clear();
    return update;
  }

  toScene([x, y, z]: Place): Place {
    return [x - this.origin.x, y - this.origin.y, z - this.origin.z];
  }

  toWorld(point: Vector3): Place {
    return point.clone().add(this.origin).toArray();
  }

  private near<T extends { position: Place }>(things: T[]): T[] {
    return things.map((thing) => ({ ...thing, position: this.toScene(thing.position) }));
  }

  private locate({ spaces, session }: Gather.World): Update["whereabouts"] {
    const space = spaces.get(session.space ?? "");
    if (!space) {
      return undefined;
    }
    const [min, max] = [this.toScene(space.min), this.toScene(space.max)];
    this.space = { ...space, min, max, isFirst: spaces.ids()[0] === space.id };
    return { space: this.space, origin: this.origin.toArray() };
  }

  private follow(player: Vector3): void {
    for (const axis of ["x", "y", "z"] as const) {
      if (Math.abs(player[axis] - this.origin[axis]) > ORIGIN_RANGE_M) {
        this.origin[axis] = Math.round(player[axis] / ORIGIN_RANGE_M) * ORIGIN_RANGE_M;
        this.renew();
      }
    }
  }
}
