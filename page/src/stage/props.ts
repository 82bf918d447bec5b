// Banks, doors, stores, stations, and items that lie on the ground.

import type { Fixture, GroundItem } from "gatherd-client";
import * as THREE from "three";
import { cabinGeometry, fixtureGeometry } from "../art/fixtures";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import { boundsOf, meshesOf, type Model, sculpted } from "../assets/model";
import type { Game } from "../game/game";
import type { Place, Update } from "../game/surroundings";
import { fitProxy, makeProxy } from "../play/proxy";
import { isRoom } from "./room";

const VERBS: Partial<Record<string, string>> = {
  bank: "Bank at",
  door: "Go through",
  store: "Shop at",
};

export interface Prop {
  node: THREE.Object3D;
  mesh: THREE.Object3D;
  proxy: THREE.Mesh;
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

  private fixture({ id, type, name, position }: Fixture): Prop {
    const model = memo(this.fixtureModels, type, () => sculpted(fixtureGeometry(type)));
    const label = `${VERBS[type] ?? "Use"} ${name || type}`;
    const prop = stand(model, position);
    const { space } = this.game.surroundings;
    if (type === "door" && !(space && isRoom(space))) {
      prop.node.add(meshesOf(this.cabin));
    }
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

function stand(model: Model, position: Place): Pick<Prop, "node" | "mesh" | "proxy"> {
  const [mesh, proxy] = [meshesOf(model), makeProxy()];
  fitProxy(proxy, boundsOf(model).getSize(new THREE.Vector3()));
  const node = new THREE.Group().add(mesh, proxy);
  node.position.set(...position);
  return { node, mesh, proxy };
}
