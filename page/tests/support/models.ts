// Levels and avatars as GLB files, and the compressors that makers use on theirs.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Document, type Mesh, type Node, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { BoxGeometry, type BufferGeometry, Matrix4 } from "three";
import type { Place } from "../../src/game/surroundings";

/** Its lowest corner and its highest. */
export type Block = [Place, Place];

/**
 * A yard 24 m across. A house with a roof fills its north side, and has a doorway at x = 5. Eight
 * stairs rise westwards to a terrace 2 m up, from x = -4 on z = 3.
 */
export const YARD: Block[] = [
  [
    [-12, -1, -12],
    [12, 0, 12],
  ],
  [
    [-12, 0, -3.2],
    [4.5, 3, -3],
  ],
  [
    [5.5, 0, -3.2],
    [12, 3, -3],
  ],
  [
    [-12, 3, -12],
    [12, 3.2, -3],
  ],
  [
    [-12, 0, 1],
    [-8, 2, 5],
  ],
  ...Array.from({ length: 8 }, (_, stair): Block => [
    [-8, 0, 2],
    [-4 - stair / 2, (stair + 1) / 4, 4],
  ]),
];

export function blockGeometry([[x, y, z], [farX, farY, farZ]]: Block): BufferGeometry {
  const box = new BoxGeometry(farX - x, farY - y, farZ - z);
  return box.translate((x + farX) / 2, (y + farY) / 2, (z + farZ) / 2);
}

function start(): Document {
  const document = new Document();
  document.createBuffer();
  document.getRoot().setDefaultScene(document.createScene());
  return document;
}

function addBlock(document: Document, block: Block): [Node, Mesh] {
  const geometry = blockGeometry(block);
  const vectors = (name: string) =>
    document
      .createAccessor()
      .setType("VEC3")
      .setArray(Float32Array.from(geometry.getAttribute(name).array));
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", vectors("position"))
    .setAttribute("NORMAL", vectors("normal"))
    .setIndices(document.createAccessor().setArray(Uint16Array.from(geometry.index?.array ?? [])));
  const mesh = document.createMesh().addPrimitive(primitive);
  const node = document.createNode().setMesh(mesh);
  document.getRoot().getDefaultScene()?.addChild(node);
  return [node, mesh];
}

async function write(document: Document): Promise<Buffer> {
  return Buffer.from(await new NodeIO().writeBinary(document));
}

export function blocksGlb(blocks: Block[]): Promise<Buffer> {
  const document = start();
  blocks.forEach((block) => addBlock(document, block));
  return write(document);
}

/** Each bone with its parent, and its place from there. */
const SKELETON: [string, string, Place][] = [
  ["Hips", "", [0, 0.9, 0]],
  ["Spine", "Hips", [0, 0.1, 0]],
  ["Head", "Spine", [0, 0.4, 0]],
  ...Object.entries({ Left: 1, Right: -1 }).flatMap(([side, x]): typeof SKELETON => [
    [`${side}UpperArm`, "Spine", [0.15 * x, 0.3, 0]],
    [`${side}LowerArm`, `${side}UpperArm`, [0.25 * x, 0, 0]],
    [`${side}Hand`, `${side}LowerArm`, [0.25 * x, 0, 0]],
    [`${side}UpperLeg`, "Hips", [0.1 * x, -0.05, 0]],
    [`${side}LowerLeg`, `${side}UpperLeg`, [0, -0.4, 0]],
    [`${side}Foot`, `${side}LowerLeg`, [0, -0.4, 0]],
  ]),
];

/** A skinned block. It leans from its bind pose, so only its vertices can give its height. */
export function avatarGlb(): Promise<Buffer> {
  const document = start();
  const [body, mesh] = addBlock(document, [
    [-0.3, 0, -0.2],
    [0.3, 1.6, 0.2],
  ]);
  const bones = new Map<string, Node>();
  const skin = document.createSkin();
  for (const [name, parent, place] of SKELETON) {
    const bone = document.createNode(name).setTranslation([...place]);
    (bones.get(parent) ?? document.getRoot().getDefaultScene())?.addChild(bone);
    bones.set(name, bone);
    skin.addJoint(bone);
  }
  const binds = [...bones.values()].flatMap((bone) =>
    new Matrix4()
      .fromArray(bone.getWorldMatrix())
      .invert()
      .multiply(new Matrix4().makeRotationX(0.2))
      .toArray(),
  );
  const quads = () => document.createAccessor().setType("VEC4");
  const weights = new Float32Array(24 * 4).map((_, at) => Number(at % 4 === 0));
  mesh
    .listPrimitives()[0]
    ?.setAttribute("JOINTS_0", quads().setArray(new Uint8Array(24 * 4)))
    .setAttribute("WEIGHTS_0", quads().setArray(weights));
  skin.setInverseBindMatrices(
    document.createAccessor().setType("MAT4").setArray(Float32Array.from(binds)),
  );
  body.setSkin(skin);
  return write(document);
}

export async function withDraco(file: Buffer): Promise<Buffer> {
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  const document = await io.readBinary(file);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}

/** As `gltfpack -cc` gives it: quantized too. */
export function withMeshopt(file: Buffer): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "gatherd-gltfpack-"));
  const [from, to] = [join(folder, "from.glb"), join(folder, "to.glb")];
  try {
    writeFileSync(from, file);
    execFileSync("node_modules/.bin/gltfpack", ["-cc", "-kn", "-i", from, "-o", to]);
    return readFileSync(to);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
