// Banks, doors, and items that lie on the ground.

import * as THREE from "three";
import { cabinGeometry, fixtureGeometry } from "../art/fixtures";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import { boundsOf, meshesOf, type Model, sculpted } from "../assets/model";
import type { Known } from "../bridge/known";
import type { Command, Fixture, GroundItem, Place, Update } from "../bridge/messages";
import { fitProxy, makeProxy } from "../play/proxy";
import { isRoom } from "./room";

export interface Prop {
  node: THREE.Object3D;
  mesh: THREE.Object3D;
  proxy: THREE.Mesh;
  label: string;
  command: Command;
}

export class Props {
  readonly group = new THREE.Group();
  private fixtures: Prop[] = [];
  private groundItems: Prop[] = [];
  private readonly cabin = sculpted(cabinGeometry());
  private readonly fixtureModels = new Map<string, Model>();

  constructor(
    private readonly known: Known,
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
    const label = `${type === "bank" ? "Bank at" : "Go through"} ${name || type}`;
    const prop = stand(model, position);
    const space = this.known.session?.space;
    if (type === "door" && !(space && isRoom(space))) {
      prop.node.add(meshesOf(this.cabin));
    }
    return { ...prop, label, command: { type: "useFixture", id } };
  }

  private groundItem({ id, item: number, quantity, position }: GroundItem): Prop[] {
    const item = this.known.items.get(number);
    if (!item) {
      return [];
    }
    const prop = stand(this.models.own(item), position);
    prop.mesh.position.y = 0.1;
    prop.mesh.rotation.set(item.slot ? -Math.PI / 2 : 0, id, 0, "YXZ");
    const label = `Pick up ${item.name}${quantity > 1 ? ` × ${quantity}` : ""}`;
    return [{ ...prop, label, command: { type: "pickUp", id } }];
  }
}

function stand(model: Model, position: Place): Pick<Prop, "node" | "mesh" | "proxy"> {
  const [mesh, proxy] = [meshesOf(model), makeProxy()];
  fitProxy(proxy, boundsOf(model).getSize(new THREE.Vector3()));
  const node = new THREE.Group().add(mesh, proxy);
  node.position.set(...position);
  return { node, mesh, proxy };
}
