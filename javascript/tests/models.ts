// Model files, made here.
import type { BONES } from "gatherd-client";

type Place = [number, number, number];

/** The required bones of a figure 1.6 m tall: each with its parent, and its place from there. */
const SPINE: [string, string, Place][] = [
  ["hips", "", [0, 0.9, 0]],
  ["spine", "hips", [0, 0.1, 0]],
  ["head", "spine", [0, 0.4, 0]],
];
const LIMBS = (side: string, x: number): typeof SPINE => [
  [`${side}UpperArm`, "spine", [0.15 * x, 0.3, 0]],
  [`${side}LowerArm`, `${side}UpperArm`, [0.25 * x, 0, 0]],
  [`${side}Hand`, `${side}LowerArm`, [0.25 * x, 0, 0]],
  [`${side}UpperLeg`, "hips", [0.1 * x, -0.05, 0]],
  [`${side}LowerLeg`, `${side}UpperLeg`, [0, -0.4, 0]],
  [`${side}Foot`, `${side}LowerLeg`, [0, -0.4, 0]],
];
const SKELETON = [...SPINE, ...LIMBS("left", 1), ...LIMBS("right", -1)];

export const nodeOf = (bone: (typeof BONES)[number]) =>
  SKELETON.findIndex(([name]) => name === bone);
export const MESH_NODE = SKELETON.length;

export const TRIANGLE = new Float32Array([-0.5, 0, 0, 0.5, 0, 0, 0, 1.6, 0]);

function glb(document: object, binary: Uint8Array): Buffer<ArrayBuffer> {
  const pad = (bytes: Uint8Array, filler: string) =>
    Buffer.concat([bytes, Buffer.from(filler.repeat(-bytes.length & 3))]);
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const [json, data] = [pad(Buffer.from(JSON.stringify(document)), " "), pad(binary, "\0")];
  const chunks = Buffer.concat([
    ...[word(json.length), Buffer.from("JSON"), json],
    ...[word(data.length), Buffer.from("BIN\0"), data],
  ]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

/** One triangle, which has a morph target. `more` replaces parts of the document. */
export function propGlb(
  more: object = {},
  binary = new Uint8Array(TRIANGLE.buffer),
): Buffer<ArrayBuffer> {
  const bounds = { min: [-0.5, 0, 0], max: [0.5, 1.6, 0] };
  const document = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'a "blade" é', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }] }] }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3, ...bounds }],
    bufferViews: [{ buffer: 0, byteLength: binary.length }],
    buffers: [{ byteLength: binary.length }],
  };
  return glb({ ...document, ...more }, binary);
}

/** A VRM 1.0, whose "aa" is the triangle's morph target. */
export function avatarGlb(
  more: object = {},
  binary?: Uint8Array<ArrayBuffer>,
): Buffer<ArrayBuffer> {
  const bones = SKELETON.map(([name, , translation]) => {
    const children = SKELETON.flatMap(([, parent], node) => (parent === name ? [node] : []));
    return { name, translation, children: children.length > 0 ? children : undefined };
  });
  const VRMC_vrm = {
    specVersion: "1.0",
    humanoid: { humanBones: Object.fromEntries(bones.map(({ name }, node) => [name, { node }])) },
    expressions: {
      preset: { aa: { morphTargetBinds: [{ node: MESH_NODE, index: 0, weight: 1 }] } },
    },
  };
  const nodes = [...bones, { mesh: 0 }];
  const scenes = [{ nodes: [0, MESH_NODE] }];
  return propGlb({ nodes, scenes, extensions: { VRMC_vrm }, ...more }, binary);
}
