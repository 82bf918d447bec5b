// A small world in which every roll succeeds, and model files, all written where a test says.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "../../src/game/surroundings";

export function put(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const ITEMS = [
  { id: "bronze_hatchet", name: "Bronze hatchet", type: "tool", equipSlot: "weapon" },
  { id: "bronze_sword", name: "Bronze sword", type: "weapon", equipSlot: "weapon" },
  { id: "wooden_shield", name: "Wooden shield", type: "armor", equipSlot: "shield" },
  { id: "logs", name: "Logs" },
  { id: "plank", name: "Plank", value: 10 },
  { id: "carving", name: "Carving" },
  { id: "coins", name: "Coins", stackable: true },
];

function kind(id: string, type: string, more: object = {}): object {
  const harvestYield = [{ itemId: "logs", xpAmount: 25, catchLow: 256, catchHigh: 256 }];
  const rules = { harvestSkill: "woodcutting", toolRequired: "hatchet", respawnTicks: 100_000 };
  return { id, name: id, type, ...rules, harvestYield, depleteChance: 1, depleteTicks: 0, ...more };
}

const KINDS = [
  kind("pine", "tree", { scale: 1.2, depletedScale: 0.5 }),
  kind("evergreen", "tree", { depleteChance: 0, baseCycleTicks: 30, acceptsSwings: true }),
  kind("yew", "tree", { levelRequired: 60 }),
  kind("copper", "ore", { respawnTicks: 10 }),
  kind("shoal", "fishing_spot"),
  kind("eddy", "fishing_spot"),
  kind("oddity", "unheard_of"),
  kind("crate", "box", { modelPath: "asset://models/crate.glb", scale: 2 }),
  kind("mill", "box", {
    modelPath: "mill.glb",
    depletedModelPath: "crate.glb",
    depletedScale: 0.25,
  }),
];

const at = ([x, y, z]: Place) => ({ x, y, z });

/** The bank is at (-3, 0, 0), and the door to the hut at (0, 0, -20). */
export function writeWorld(folder: string, placed: [string, Place][] = []): void {
  const bounds = (reach: number) => ({ minX: -reach, maxX: reach, minZ: -reach, maxZ: reach });
  const files = {
    "items/all.json": ITEMS,
    "gathering/all.json": KINDS,
    "recipes/all.json": [
      { output: "plank", inputs: [{ item: "logs", amount: 1 }], station: "bench", ticks: 1 },
      {
        output: "carving",
        inputs: [{ item: "plank", amount: 1 }],
        skill: "woodcutting",
        level: 40,
      },
    ],
    "stations.json": [{ type: "bench", name: "Bench" }],
    "stores.json": [
      {
        id: "yard",
        name: "Yard",
        buybackRate: 0.5,
        items: [{ itemId: "logs", price: 7, stockQuantity: 4 }],
      },
    ],
    "starter-kit.json": ITEMS.slice(0, 3).map(({ id }) => ({ itemId: id })),
    "spaces.json": [
      { id: "world", name: "Outdoors", bounds: bounds(900_000), spawn: at([0, 0, 0]) },
      { id: "hut", name: "Hut", bounds: bounds(4), spawn: at([0, 0, 0]) },
    ],
    "world-areas.json": {
      areas: {
        green: {
          resources: placed.map(([resourceId, place]) => ({ resourceId, position: at(place) })),
          stations: [
            { type: "bank", position: at([-3, 0, 0]) },
            { type: "bench", position: at([-3, 0, 5]) },
            { storeId: "yard", position: at([-5, 0, 6]) },
          ],
          doors: [{ position: at([0, 0, -20]), to: { space: "hut" } }],
        },
      },
    },
  };
  for (const [name, content] of Object.entries(files)) {
    put(join(folder, name), JSON.stringify(content));
  }
}

/** A GLB of one triangle, a metre tall, which may spin. */
export function triangleGlb(spins = false): Buffer {
  const floats = [
    -0.5, 0, 0, 0.5, 0, 0, 0, 1, 0, /* times */ 0, 1, /* turns */ 0, 0, 0, 1, 0, 1, 0, 0,
  ];
  const binary = Buffer.from(new Float32Array(floats).buffer);
  const accessor = (type: string, count: number, byteOffset: number, more = {}) =>
    ({ bufferView: 0, componentType: 5126, type, count, byteOffset, ...more }) as object;
  const spin = {
    channels: [{ sampler: 0, target: { node: 0, path: "rotation" } }],
    samplers: [{ input: 1, output: 2 }],
  };
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "blade", mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      accessor("VEC3", 3, 0, { min: [-0.5, 0, 0], max: [0.5, 1, 0] }),
      accessor("SCALAR", 2, 36, { min: [0], max: [1] }),
      accessor("VEC4", 2, 44),
    ],
    bufferViews: [{ buffer: 0, byteLength: binary.length }],
    buffers: [{ byteLength: binary.length }],
    animations: spins ? [spin] : undefined,
  });
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const word = (value: number) => Buffer.from(new Uint32Array([value]).buffer);
  const chunks = [
    word(json.length),
    Buffer.from("JSON"),
    json,
    word(binary.length),
    Buffer.from("BIN\0"),
    binary,
  ];
  const size = 12 + Buffer.concat(chunks).length;
  return Buffer.concat([Buffer.from("glTF"), word(2), word(size), ...chunks]);
}
