// The item on the fitting room's bench: its model without any earlier fitting, and where to start.

import * as THREE from "three";
import { type ItemModels, scaleToMatch } from "../assets/item_models";
import type { Library } from "../assets/library";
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

export interface Workpiece {
  choice: Choice;
  model: Model;
  start: Adjustment;
  /** The file, unless the model is our own. */
  bytes?: ArrayBuffer;
}

function unfitted(scene: THREE.Object3D): Model {
  const copy = scene.clone();
  const wrapper = copy.getObjectByName(WRAPPER);
  if (wrapper) {
    new THREE.Matrix4().decompose(wrapper.position, wrapper.quaternion, wrapper.scale);
  }
  return flatten(copy);
}

function earlierFitting(
  scene: THREE.Object3D,
  anchorMatrix?: readonly number[] | null,
): Adjustment | undefined {
  const wrapper = scene.getObjectByName(WRAPPER);
  if (!wrapper || !anchorMatrix) {
    return undefined;
  }
  const placed = wrapper.clone(false);
  placed.applyMatrix4(new THREE.Matrix4().fromArray(anchorMatrix));
  const { position, rotation, scale } = placed;
  return {
    position: position.toArray(),
    rotation: [rotation.x, rotation.y, rotation.z],
    scale: scale.x,
  };
}

export async function loadWorkpiece(
  choice: Choice,
  models: ItemModels,
  library: Library,
): Promise<Workpiece> {
  const own = models.own(choice);
  const usual = choice.slot === "shield" ? ON_HAND : IN_FIST;
  const file = choice.asset && (await library.load(choice.asset));
  if (!file) {
    return { choice, model: own, start: { ...usual, scale: 1 } };
  }
  const model = unfitted(file.gltf.scene);
  const earlier = earlierFitting(file.gltf.scene, file.fitting?.anchorMatrix);
  return {
    choice,
    model,
    bytes: file.bytes,
    start: earlier ?? { ...usual, scale: scaleToMatch(model, own) },
  };
}

export function matrixOf({ position, rotation, scale }: Adjustment): THREE.Matrix4 {
  return new THREE.Matrix4()
    .makeRotationFromEuler(new THREE.Euler(...rotation, "XYZ"))
    .scale(new THREE.Vector3().setScalar(scale))
    .setPosition(...position);
}

/** One of our own models as a GLB. */
export async function encode(model: Model): Promise<ArrayBuffer> {
  const { GLTFExporter } = await import("three/addons/exporters/GLTFExporter.js");
  const material = new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.9 });
  const file = await new GLTFExporter().parseAsync(meshesOf(model, material), { binary: true });
  return file as ArrayBuffer;
}
