import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Body, EXPRESSIONS, Face, Presence } from "gatherd-client";
import { type Avatar, Crowd, loadRig } from "gatherd-client/rig";
import { Puppet } from "gatherd-client/three";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { Group, type Mesh, type Object3D, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { avatarGlb, MESH_NODE, nodeOf, propGlb, TRIANGLE } from "./models.js";
import { PATIENCE, Server, until } from "./server.js";

const rig = await loadRig();

function assertNear(actual: Iterable<number> | undefined, wanted: number[], within = 0.005): void {
  const found = [...(actual ?? [])];
  assert.ok(
    wanted.every((value, index) => Math.abs((found[index] ?? NaN) - value) < within),
    `${found.join()} is not ${wanted.join()}`,
  );
}

async function load(file: Uint8Array) {
  const gltf = await new GLTFLoader().parseAsync(Uint8Array.from(file).buffer, "");
  const nodes = (await gltf.parser.getDependencies("node")) as Object3D[];
  return { root: new Group().add(gltf.scene), nodes };
}

function sceneScale(avatar: Avatar): number | undefined {
  const actor = Object.assign(rig.actor(), { avatar });
  actor.pose(new Presence(), 0);
  return actor.bones[0];
}

test(
  "an avatar in three.js reaches another player's true hand, and speaks",
  PATIENCE,
  async (t) => {
    const server = await Server.create(t);
    const [ann, bob] = [await server.join("Ann"), await server.join("Bob")];
    const avatar = rig.readAvatar(avatarGlb());
    const crowd = new Crowd(ann, rig, { avatarOf: () => avatar });
    const { root, nodes } = await load(avatarGlb());
    const puppet = new Puppet(root, nodes, avatar);

    const [body, face] = [new Body(), new Face()];
    body.hands[0].set([0.3, 1.2, 0.3]);
    face.kind = "vrmTracked";
    face.expressions[EXPRESSIONS.indexOf("aa")] = 1;
    const { id, position } = bob.world.self ?? assert.fail();
    const actor = await until(() => {
      bob.move(position, 0);
      bob.sendBody(body);
      bob.sendFace(face);
      crowd.update(0.02, position);
      const shown = crowd.actors.get(id);
      return shown?.driver === "body" && shown.morphWeights[0] === 1 && shown.yaw === 0
        ? shown
        : null;
    });
    puppet.show(actor);
    assertNear(nodes[nodeOf("leftHand")]?.getWorldPosition(new Vector3()), [0.3, 1.2, 0.3], 0.02);
    assert.deepEqual((nodes[MESH_NODE] as Mesh).morphTargetInfluences, [1]);

    await bob.close();
    await until(() => (crowd.update(0.02), !crowd.actors.has(id)));
    assert.deepEqual([...crowd.actors.keys()], [ann.world.session.playerId]);
  },
);

test("a fitted item is held where it was fitted, on any avatar", async () => {
  const avatar = rig.readAvatar(avatarGlb());
  assert.equal(rig.readFitting(propGlb()), null);
  const first = rig.writeFitting(propGlb(), null, { slot: "shield", scale: 3 });
  const file = rig.writeFitting(first, avatar, { slot: "weapon", position: [0, 0.25, 0] });
  const fitting = rig.readFitting(file);
  assert.deepEqual([fitting?.slot, fitting?.bone], ["weapon", rig.slotBone("weapon")]);
  const { root, nodes } = await load(file);
  assert.equal(nodes[0]?.userData.name, 'a "blade" é');

  for (const worn of [avatar, null]) {
    const actor = rig.actor();
    actor.wear([{ role: "equipment", id: "sword", slot: "weapon", fitting }]);
    Object.assign(actor, { avatar: worn, action: "rest" });
    actor.pose(Object.assign(new Presence(), { drawn: true }), 0);
    const [thing] = actor.things;
    assert.deepEqual([thing?.id, thing?.carry, actor.things.length], ["sword", "held", 1]);
    root.matrixAutoUpdate = false;
    root.matrix.fromArray(thing?.matrix ?? []);
    root.updateMatrixWorld(true);
    const [x = 0, y = 0, z = 0] = actor.anchor("rightHand")?.subarray(12) ?? [];
    assertNear(nodes[0].getWorldPosition(new Vector3()), [x, y + 0.25, z]);
  }
});

test("an item that 1.0.0 fitted is held where 1.0.0 held it", async () => {
  const file = readFileSync("fitted.glb");
  const actor = Object.assign(rig.actor(), { avatar: rig.readAvatar(avatarGlb()), height: 1.8 });
  actor.action = "rest";
  actor.wear([{ role: "tool", id: "sword", slot: "weapon", fitting: rig.readFitting(file) }]);
  actor.pose(new Presence(), 0);
  const { root, nodes } = await load(file);
  root.applyMatrix4(root.matrix.clone().fromArray(actor.things[0]?.matrix ?? []));
  // By that release's library, the hand was here and the avatar 1.133 times its file's size.
  const fitted = new Vector3(0.1, -0.2, 0.9).multiplyScalar(1.133);
  const wanted = fitted.add(new Vector3(-0.7365, 1.4729, 0)).toArray();
  assertNear(nodes[0]?.getWorldPosition(new Vector3()), wanted, 0.001);
});

test("on an avatar with a great head, fitted and unfitted items grow alike, and a hat fits", () => {
  const avatar = rig.readAvatar(avatarGlb({}, new Uint8Array(TRIANGLE.map((m) => 2 * m).buffer)));
  const actor = Object.assign(rig.actor(), { avatar, height: 1.6 });
  const fitting = rig.makeFitting(avatar, { slot: "weapon" });
  actor.wear([
    { role: "equipment", id: "sword", slot: "weapon", fitting },
    { role: "equipment", id: "shield", slot: "shield" },
    { role: "cosmetic", id: "hat", slot: "Head" },
  ]);
  actor.pose(new Presence(), 0);
  const [sword = 0, shield = 0, hat = 0] = actor.things.map(({ matrix }) =>
    Math.hypot(...matrix.subarray(0, 3)),
  );
  const [top = 0, neck = 0] = [actor.crown[1], actor.anchor("head")?.[13]];
  assert.ok(top > 3, `${top}`);
  assertNear([sword, shield], [top / 1.6, top / 1.6], 0.03);
  assertNear([hat], [(top - neck) / 0.25], 0.03);
});

test("a model is measured through meshopt's compression, and through base 64", async () => {
  await MeshoptEncoder.ready;
  const tall = TRIANGLE.map((value) => value * 1.25);
  const accessors = [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3 }];
  const filtered = MeshoptEncoder.encodeFilterExp(tall, 3, 12, 20);
  const packed = Uint8Array.from(MeshoptEncoder.encodeGltfBuffer(filtered, 3, 12, "ATTRIBUTES"));
  const EXT_meshopt_compression = {
    ...{ buffer: 0, byteLength: packed.length, byteStride: 12, count: 3 },
    ...{ mode: "ATTRIBUTES", filter: "EXPONENTIAL" },
  };
  const bufferViews = [{ buffer: 1, byteLength: 36, extensions: { EXT_meshopt_compression } }];
  const buffers = [{ byteLength: packed.length }, { byteLength: 36 }];
  const compressed = avatarGlb({ accessors, bufferViews, buffers }, packed);
  assertNear([sceneScale(rig.readAvatar(compressed)) ?? 0], [0.8]);

  const uri = `data:application/octet-stream;base64,${Buffer.from(tall.buffer).toString("base64")}`;
  const embedded = avatarGlb({ accessors, buffers: [{ byteLength: 36, uri }] });
  assertNear([sceneScale(rig.readAvatar(embedded)) ?? 0], [0.8]);
});

test("a file that will not do is refused with its cause, and the rig goes on", () => {
  const nested = JSON.parse(`${"[".repeat(1500)}${"]".repeat(1500)}`) as unknown;
  const faults: [Uint8Array<ArrayBuffer>, RegExp][] = [
    [new Uint8Array(), /empty/],
    [avatarGlb().subarray(0, 100), /truncated/],
    [Buffer.from('{"asset": '), /JSON is malformed/],
    [Buffer.from("[1]"), /not glTF/],
    [avatarGlb({ extras: nested }), /nested over 1000/],
    [propGlb(), /hips|humanoid|skeleton/],
  ];
  for (const [file, cause] of faults) {
    assert.throws(() => rig.readAvatar(file), cause);
  }
  assert.throws(() => rig.writeFitting(propGlb(), null, { slot: "weapon", scale: -1 }), /scale/);
  assert.equal(rig.readAvatar(avatarGlb({ extras: "\0" })).hands[0], nodeOf("leftHand"));
});
