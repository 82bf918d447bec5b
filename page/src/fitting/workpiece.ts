// The thing on the fitting room's bench: its model without any earlier fitting, and where to start.

import type { Fitting, Rig } from "gatherd-client/rig";
import { Presence } from "gatherd-client";
import * as THREE from "three";
import { type ItemModels, scaleToMatch } from "../assets/item_models";
import type { Library } from "../assets/library";
import type { Asset } from "../assets/listing";
import { flatten, meshesOf, type Model } from "../assets/model";
import type { Choice } from "./choices";
import type { Adjustment } from "./sliders";

const WRAPPER = "EquipmentWrapper";
const QUARTER = Math.PI / 2;

/** In the axes of the T-pose: through the right fist, or on the back of the left hand. */
const IN_FIST: Omit<Adjustment, "scale"> = {
  position: [-0.06, -0.02, 0],
  rotation: [QUARTER, 0, 0],
};
const ON_HAND: Omit<Adjustment, "scale"> = {
  position: [0.06, 0.04, 0],
  rotation: [-QUARTER, 0, Math.PI],
};
const ON_BONE: Omit<Adjustment, "scale"> = { position: [0, 0, 0], rotation: [0, 0, 0] };

export interface Workpiece {
  choice: Choice;
  /** Without one, the model is our own. */
  asset?: Asset;
  bytes?: ArrayBuffer;
  model: Model;
  start: Adjustment;
}

/** The model as it was before its fitting, and where the fitting has put that within the scene. */
function unwrap(scene: THREE.Object3D): { model: Model; baked: THREE.Matrix4 } {
  const copy = scene.clone();
  const wrapper = copy.getObjectByName(WRAPPER) ?? new THREE.Object3D();
  wrapper.updateMatrix();
  const baked = wrapper.matrix.clone();
  new THREE.Matrix4().decompose(wrapper.position, wrapper.quaternion, wrapper.scale);
  return { model: flatten(copy), baked };
}

/** Another tool's fitting has no place that suits any avatar, so it is measured on our figure. */
function sceneOnBone(rig: Rig, choice: Choice, fitting: Fitting): THREE.Matrix4 {
  const bone = rig.slotBone(choice.wear.slot);
  if (fitting.anchorMatrix && fitting.bone === bone) {
    return new THREE.Matrix4().fromArray(fitting.anchorMatrix);
  }
  // As a tool it is in the right hand, even if it is a bow.
  const role = choice.group === "Weapons" ? "tool" : choice.wear.role;
  const actor = rig.actor();
  actor.wear([{ ...choice.wear, role, fitting }]);
  actor.pose(new Presence(), 0);
  const matrix = (values?: Float32Array | null) =>
    values ? new THREE.Matrix4().fromArray(values) : new THREE.Matrix4();
  return matrix(actor.anchor(bone)).invert().multiply(matrix(actor.things[0]?.matrix));
}

function adjustmentOf(matrix: THREE.Matrix4): Adjustment {
  const placed = new THREE.Object3D();
  placed.applyMatrix4(matrix);
  const { position, rotation, scale } = placed;
  return {
    position: position.toArray(),
    rotation: [rotation.x, rotation.y, rotation.z],
    scale: scale.x,
  };
}

/** Undefined if the file will not load. */
export async function loadWorkpiece(
  choice: Choice,
  asset: Asset | undefined,
  models: ItemModels,
  library: Library,
): Promise<Workpiece | undefined> {
  const { group, thing } = choice;
  const isWorn = group === "Worn" || group === "Cosmetics";
  const own = isWorn || "owned" in thing ? models.attire(thing) : models.own(thing);
  const usual = isWorn ? ON_BONE : group === "Shields" ? ON_HAND : IN_FIST;
  if (!asset) {
    return { choice, model: own, start: { ...usual, scale: 1 } };
  }
  const file = await library.load(asset);
  if (!file) {
    return undefined;
  }
  const { model, baked } = unwrap(file.gltf.scene);
  const start = file.fitting
    ? adjustmentOf(sceneOnBone(library.rig, choice, file.fitting).multiply(baked))
    : { ...usual, scale: scaleToMatch(model, own) };
  return { choice, asset, bytes: file.bytes, model, start };
}

/** One of our own models as a GLB. */
export async function encode(model: Model): Promise<ArrayBuffer> {
  const { GLTFExporter } = await import("three/addons/exporters/GLTFExporter.js");
  const material = new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.9 });
  const file = await new GLTFExporter().parseAsync(meshesOf(model, material), { binary: true });
  return file as ArrayBuffer;
}
