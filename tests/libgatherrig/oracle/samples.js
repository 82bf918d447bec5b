// Writes avatars, an item and a clip of our own, so that the checks need no outside data.
// Usage: node samples.js FOLDER
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";

// Name, parent and place in the T-pose, of a stocky figure about two units tall.
function joints() {
  const list = [
    ["hips", null, 0, 0.9, 0],
    ["spine", "hips", 0, 1.05, 0.01],
    ["chest", "spine", 0, 1.25, 0],
    ["neck", "chest", 0, 1.55, -0.02],
    ["head", "neck", 0, 1.65, 0],
  ];
  for (const [side, x] of [["left", 1], ["right", -1]]) {
    list.push(
      [`${side}Shoulder`, "chest", 0.05 * x, 1.5, 0],
      [`${side}UpperArm`, `${side}Shoulder`, 0.22 * x, 1.5, 0],
      [`${side}LowerArm`, `${side}UpperArm`, 0.55 * x, 1.5, 0],
      [`${side}Hand`, `${side}LowerArm`, 0.85 * x, 1.5, 0],
      [`${side}UpperLeg`, "hips", 0.12 * x, 0.85, 0],
      [`${side}LowerLeg`, `${side}UpperLeg`, 0.12 * x, 0.48, 0.01],
      [`${side}Foot`, `${side}LowerLeg`, 0.12 * x, 0.1, 0],
    );
  }
  return list.map(([name, parent, ...place]) => ({
    name,
    parent: list.findIndex(([other]) => other === parent),
    place: new Vector3(...place),
  }));
}

// `arrays` are [typed array, glTF type], and become the accessors in that order.
function glb(json, arrays) {
  const widths = { VEC3: 3, VEC4: 4, MAT4: 16 };
  const binary = Buffer.concat(arrays.map(([array]) => Buffer.from(array.buffer)));
  let byteOffset = 0;
  json.bufferViews = arrays.map(([{ byteLength }]) => {
    byteOffset += byteLength;
    return { buffer: 0, byteOffset: byteOffset - byteLength, byteLength };
  });
  json.accessors = arrays.map(([array, type], bufferView) => ({
    bufferView,
    type,
    componentType: array instanceof Float32Array ? 5126 : 5123,
    count: array.length / widths[type],
  }));
  const axes = [0, 1, 2].map((axis) => arrays[0][0].filter((_, i) => i % 3 === axis));
  json.accessors[0].min = axes.map((values) => Math.min(...values));
  json.accessors[0].max = axes.map((values) => Math.max(...values));
  Object.assign(json, { asset: { version: "2.0" }, buffers: [{ byteLength: binary.length }] });
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    words(0x46546c67, 2, 28 + padded.length + binary.length, padded.length, 0x4e4f534a),
    padded,
    words(binary.length, 0x004e4942),
    binary,
  ]);
}

function vrmExtensions(kind, bones) {
  if (kind === "vrm0") {
    const humanBones = bones.map(({ name }, node) => ({ bone: name, node }));
    return { VRM: { specVersion: "0.0", meta: {}, humanoid: { humanBones } } };
  }
  const humanBones = Object.fromEntries(bones.map(({ name }, node) => [name, { node }]));
  const meta = { name: "sample", authors: ["gatherd"], licenseUrl: "https://vrm.dev/licenses/1.0/" };
  return { VRMC_vrm: { specVersion: "1.0", meta, humanoid: { humanBones } } };
}

// VRM 0.x faces backwards and has no turned bones. In the others, each bone has axes of its own,
// and plain glTF is in centimetres below a scaled node.
function avatar(kind) {
  const bones = joints();
  const unit = kind === "gltf" ? 0.01 : 1;
  const worlds = bones.map(({ place }, i) => {
    const turn = new Quaternion().setFromEuler(new Euler(i, 2 * i, 0.5 * i));
    return kind === "vrm0"
      ? new Matrix4().makeTranslation(-place.x, place.y, -place.z)
      : new Matrix4().compose(place, turn, new Vector3(unit, unit, unit));
  });
  const top = new Matrix4().makeScale(unit, unit, unit);
  const nodes = bones.map(({ name, parent }, i) => ({
    name,
    matrix: (worlds[parent] ?? top).clone().invert().multiply(worlds[i]).toArray(),
    children: bones.flatMap((bone, child) => (bone.parent === i ? [child] : [])),
  }));
  nodes.push({ name: "armature", matrix: top.toArray(), children: [0] }, { mesh: 0, skin: 0 });
  const json = {
    nodes,
    scenes: [{ nodes: [bones.length, bones.length + 1] }],
    skins: [{ joints: bones.map((_, i) => i), inverseBindMatrices: 3 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }] }],
  };
  if (kind !== "gltf") {
    json.extensions = vrmExtensions(kind, bones);
    json.extensionsUsed = Object.keys(json.extensions);
  }
  return glb(json, [
    [Float32Array.of(0.1, 0, 0, -0.1, 0, 0, 0, 1.95, 0), "VEC3"],
    [Uint16Array.of(11, 0, 0, 0, 18, 0, 0, 0, 4, 3, 0, 0), "VEC4"],
    [Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 0.75, 0.25, 0, 0), "VEC4"],
    [Float32Array.from(worlds.flatMap((world) => world.clone().invert().toArray())), "MAT4"],
  ]);
}

function item() {
  const json = {
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "blade", mesh: 0, translation: [0, 0.1, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  };
  return glb(json, [[Float32Array.of(-0.05, 0, 0, 0.05, 0, 0, 0, 0.8, 0), "VEC3"]]);
}

function clip() {
  const bones = joints();
  const describe = (index) => {
    const { name, parent, place } = bones[index];
    const offset = place.clone().sub(bones[parent]?.place ?? place);
    const children = bones.flatMap((bone, i) => (bone.parent === index ? [describe(i)] : []));
    return [
      `${index ? "JOINT" : "ROOT"} ${name}\n{\nOFFSET ${offset.toArray().join(" ")}`,
      index ? "CHANNELS 3" : "CHANNELS 6 Xposition Yposition Zposition",
    ]
      .join("\n")
      .concat(" Zrotation Xrotation Yrotation\n")
      .concat(children.join("") || "End Site\n{\nOFFSET 0 0.1 0\n}\n", "}\n");
  };
  const frames = Array.from({ length: 31 }, (_, frame) => {
    const angles = Array.from({ length: bones.length * 3 }, (_, i) => Math.sin(i + frame / 9));
    return [frame / 50, 0.85, 0, ...angles.map((sine) => (sine * 25).toFixed(3))].join(" ");
  });
  return `HIERARCHY\n${describe(0)}MOTION\nFrames: 31\nFrame Time: 0.05\n${frames.join("\n")}\n`;
}

const folder = process.argv[2];
writeFileSync(join(folder, "old.vrm"), avatar("vrm0"));
writeFileSync(join(folder, "new.vrm"), avatar("vrm1"));
writeFileSync(join(folder, "plain.glb"), avatar("gltf"));
writeFileSync(join(folder, "blade.glb"), item());
writeFileSync(join(folder, "sway.bvh"), clip());
