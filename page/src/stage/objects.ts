// Draws the shared objects: on the ground, in the air, or in the hand that is drawn for their holder.

import type { SharedObject } from "gatherd-client";
import * as THREE from "three";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import { boundsOf, meshesOf, type Model } from "../assets/model";
import { type Body, palmOf } from "../avatars/bodies";
import { OBJECT_RADIUS_M } from "../game/flight";
import type { Game } from "../game/game";
import { HANDS, type Pose } from "../game/objects";
import { Proxy } from "../play/proxy";
import { Pool } from "./pool";

/** Others' moves are played late, so one that was heard of is placed anew for this long. */
const SETTLE_S = 1.5;
const ONE = new THREE.Vector3(1, 1, 1);

export class ShownObject {
  /** It is in no scene. */
  readonly node = new THREE.Object3D();
  readonly proxy = new Proxy();
  model: Model = [];
  pool?: Pool;

  constructor(public object: SharedObject) {
    this.node.add(this.proxy);
  }

  getHighlightRoot(): THREE.Object3D {
    const meshes = meshesOf(this.model);
    meshes.applyMatrix4(this.matrix);
    return meshes;
  }

  get matrix(): THREE.Matrix4 {
    return new THREE.Matrix4().compose(this.node.position, this.node.quaternion, ONE);
  }
}

/** How far a centred model reaches below its middle. */
function depthOf(model: Model, rotation: THREE.Quaternion): number {
  const bounds = boundsOf(model);
  const longestM = Math.max(...bounds.max);
  const turned = bounds.applyMatrix4(new THREE.Matrix4().makeRotationFromQuaternion(rotation));
  return Math.min(turned.max.y, longestM);
}

function poseOf(position: ArrayLike<number>, rotation: ArrayLike<number>): Pose {
  return {
    position: new THREE.Vector3().fromArray(position),
    rotation: new THREE.Quaternion().fromArray(rotation),
  };
}

export class ObjectsView {
  readonly group = new THREE.Group();
  readonly shown = new Map<number, ShownObject>();
  /** For how much longer each may still be moving. */
  private readonly unsettled = new Map<number, number>();
  private readonly pools = new Map<Model, Pool>();

  constructor(
    private readonly game: Game,
    private readonly models: ItemModels,
  ) {
    game.objects.changed.listen((id) => this.unsettled.set(id, SETTLE_S));
  }

  /** For when a model, the ground or the origin is another. */
  renew(): void {
    this.shown.forEach((_shown, id) => this.unsettled.set(id, SETTLE_S));
  }

  /** Call it once the bodies are posed. */
  update(bodies: Body[], elapsedS: number): void {
    for (const [id, leftS] of this.unsettled) {
      const object = this.game.objects.all.get(id);
      if (object) {
        this.place(object, bodies);
      } else {
        this.shown.get(id)?.pool?.remove(id);
        this.shown.delete(id);
      }
      if (!object || (leftS <= 0 && object.ownerId === 0)) {
        this.unsettled.delete(id);
      } else {
        this.unsettled.set(id, leftS - elapsedS);
      }
    }
  }

  private place(object: SharedObject, bodies: Body[]): void {
    const { id, kind } = object;
    const shown = memo(this.shown, id, () => new ShownObject(object));
    const model = this.models.object(kind, this.game.catalog);
    if (model !== shown.model) {
      const options = { name: `object ${kind}`, castsShadow: true };
      shown.pool?.remove(id);
      shown.pool = memo(this.pools, model, () => new Pool(this.group, model, options));
      shown.model = model;
      shown.proxy.fitRound(model);
    }
    const { position, rotation } = this.inHand(object, bodies) ?? this.loose(object, model);
    shown.object = object;
    shown.node.position.copy(position);
    shown.node.quaternion.copy(rotation);
    shown.pool?.put(id, shown.matrix);
  }

  private inHand(object: SharedObject, bodies: Body[]): Pose | undefined {
    const { objects, surroundings } = this.game;
    const isHeld = object.held && !objects.inFlight(object.id);
    const holder = isHeld && bodies.find(({ playerId }) => playerId === object.ownerId);
    const palm = holder && palmOf(holder, HANDS[object.hand] ?? "right");
    if (!palm) {
      return undefined;
    }
    const { position, rotation } = poseOf(object.gripPosition, object.gripRotation);
    position.applyQuaternion(palm.rotation).add(palm.position);
    rotation.premultiply(palm.rotation);
    objects.carry(object.id, { position: position.clone().add(surroundings.origin), rotation });
    return { position, rotation };
  }

  /** Content puts an object's position on the floor, and a throw its middle over it. Both rest. */
  private loose(object: SharedObject, model: Model): Pose {
    const { objects, surroundings, client } = this.game;
    const told = client?.presentObject(object.id) ?? object;
    const { position, rotation } = poseOf(told.position, told.rotation);
    const floorM = objects.floorUnder(position).y;
    const overM = position.y - floorM;
    if (overM > -OBJECT_RADIUS_M) {
      position.y = floorM + Math.max(0, overM - OBJECT_RADIUS_M);
    }
    position.y += depthOf(model, rotation);
    return { position: position.sub(surroundings.origin), rotation };
  }
}
