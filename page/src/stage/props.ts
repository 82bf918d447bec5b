// Banks, doors, stores, stations, and items that lie on the ground.

import type { Fixture, GroundItem } from "gatherd-client";
import * as THREE from "three";
import { cabinGeometry, fixtureGeometry } from "../art/fixtures";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import { meshesOf, type Model, sculpted } from "../assets/model";
import type { Game } from "../game/game";
import type { Place, Update } from "../game/surroundings";
import { KNEE_M, raised, type Walls } from "../game/walls";
import { type Clickable, Proxy } from "../play/proxy";
import { makeCuttable } from "./cutaway";
import { isRoom } from "./room";

const VERBS: Partial<Record<string, string>> = {
  bank: "Bank at",
  door: "Go through",
  store: "Shop at",
};

/** A fixture that is this near a wall stands with its back to it. */
const WALL_M = 1.2;

export interface Prop extends Clickable {
  mesh: THREE.Object3D;
  label: string;
  use: () => void;
}

export class Props {
  readonly group = new THREE.Group();
  private fixtures: Prop[] = [];
  private groundItems: Prop[] = [];
  private readonly cabin = sculpted(cabinGeometry());
  private readonly fixtureModels = new Map<string, Model>();

  constructor(
    private readonly game: Game,
    private readonly models: ItemModels,
  ) {}

  get all(): Prop[] {
    return [...this.fixtures, ...this.groundItems];
  }

  apply({ fixtures, groundItems }: Update): void {
    if (fixtures || groundItems) {
      this.fixtures = fixtures?.map((fixture) => this.fixture(fixture)) ?? this.fixtures;
      this.groundItems = groundItems?.flatMap((item) => this.groundItem(item)) ?? this.groundItems;
      this.group.clear();
      this.all.forEach(({ node }) => this.group.add(node));
    }
  }

  private fixture({ id, type, name, position, leadsTo }: Fixture): Prop {
    const model = memo(this.fixtureModels, type, () => sculpted(fixtureGeometry(type)));
    const label = `${VERBS[type] ?? "Use"} ${name || type}`;
    const prop = stand(model, position);
    const { surroundings, level } = this.game;
    const { space, origin } = surroundings;
    const walls = level.walls.made;
    // A door to another world, or across this space, is a gate with nothing behind it.
    const leadsInside = type === "door" && leadsTo !== null && leadsTo !== space?.id;
    if (walls) {
      prop.node.rotation.y = yawFromWall(walls, prop.node.position.clone().add(origin));
    } else if (leadsInside && !level.scene.made && !(space && isRoom(space))) {
      prop.node.add(meshesOf(this.cabin));
    }
    makeCuttable(prop.node);
    return { ...prop, label, use: () => this.game.useFixture(id) };
  }

  private groundItem({ id, itemId, quantity, position }: GroundItem): Prop[] {
    const item = this.game.catalog.items.get(itemId ?? "");
    if (!item) {
      return [];
    }
    const prop = stand(this.models.own(item), position);
    prop.mesh.position.y = 0.1;
    prop.mesh.rotation.set(item.slot ? -Math.PI / 2 : 0, id, 0, "YXZ");
    const label = `Pick up ${item.name}${quantity > 1 ? ` × ${quantity}` : ""}`;
    return [{ ...prop, label, use: () => this.game.pickUp(id) }];
  }
}

function stand(model: Model, position: Place): Omit<Prop, "label" | "use"> {
  const [mesh, proxy] = [meshesOf(model), new Proxy()];
  proxy.fit(model);
  const node = new THREE.Group().add(mesh, proxy);
  node.position.set(...position);
  return { node, mesh, proxy, getHighlightRoot: () => mesh };
}

/** The server does not say which way a fixture faces. */
function yawFromWall(walls: Walls, place: THREE.Vector3): number {
  const hits = [0, 1, 2, 3].flatMap((quarter) => {
    const direction = new THREE.Vector3().setFromCylindricalCoords(1, (quarter * Math.PI) / 2, 0);
    return walls.cast(raised(place, KNEE_M), direction, WALL_M) ?? [];
  });
  const [nearest] = hits.sort((a, b) => a.distance - b.distance);
  return nearest ? Math.atan2(nearest.normal.x, nearest.normal.z) : 0;
}
