// Works out with three.js, three-vrm and the Khronos validator what gatherrig says, and prints the
// largest differences, in millimetres, as JSON.
// Usage: node compare.js GATHERRIG FOLDER CLIP.bvh ITEM.glb,... AVATAR...
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { VRMHumanBoneParentMap, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import validator from "gltf-validator";
import { AnimationMixer, Box3, Group, Matrix4, Quaternion, Texture, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [program, folder, clipPath, itemPaths, ...avatarPaths] = process.argv.slice(2);
const TIME_S = 1;
const TRACKED = ["head", "leftHand", "rightHand"];
const FIT = { position: [0.03, -0.08, 0.05], rotation: [20, -70, 130], scale: 0.5 };

const gatherrig = (...words) => JSON.parse(execFileSync(program, [...words, "--json"]));
const placeOf = (object) => object.getWorldPosition(new Vector3());
const gapMm = (vector, other) => 1000 * vector.distanceTo(new Vector3(...other));

function load(path) {
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "no images", loadTexture: async () => new Texture() }));
  loader.register((parser) => new VRMLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}

// The avatar as a game would load it: facing +Z, and scaled until its skin is 1.6 m tall.
async function loadAvatar(path) {
  const gltf = await load(path);
  const { vrm } = gltf.userData;
  if (vrm) {
    VRMUtils.rotateVRM0(vrm);
  }
  gltf.scene.updateMatrixWorld(true);
  const skinned = gltf.scene.getObjectsByProperty("isSkinnedMesh", true);
  const box = new Box3();
  (skinned.length > 0 ? skinned : [gltf.scene]).forEach((mesh) => box.expandByObject(mesh, true));
  gltf.scene.scale.setScalar(1.6 / (box.max.y - box.min.y));
  return { vrm, nodes: await gltf.parser.getDependencies("node") };
}

function restGap({ nodes }, path) {
  const { bones } = gatherrig("inspect", path);
  return Math.max(...bones.map((bone) => gapMm(placeOf(nodes[bone.node]), bone.position)));
}

// three-vrm has no use for the turn of a bone that the avatar lacks, so it is passed on: down the
// spine, and otherwise to the children.
function foldMissing(rotations, has) {
  const turns = Object.entries(rotations).map(([name, turn]) => [name, new Quaternion(...turn)]);
  const folded = Object.fromEntries(turns);
  for (const [name, below] of [["upperChest", "chest"], ["chest", "spine"]]) {
    if (!has(name)) {
      folded[below].multiply(folded[name]);
      folded[name].identity();
    }
  }
  for (const name of Object.keys(folded)) {
    const parent = VRMHumanBoneParentMap[name];
    if (parent && !has(parent)) {
      folded[name].premultiply(folded[parent]);
    }
  }
  return folded;
}

// The same rotations through three-vrm's own retargeting, measured from the hips.
function rotationGap({ vrm }, path) {
  const { pose, bones } = gatherrig("pose", path, clipPath, "--time", TIME_S, "--no-ik");
  const { humanoid } = vrm;
  const back = vrm.meta.metaVersion === "0" ? -1 : 1;
  const turns = foldMissing(pose.rotations, (name) => humanoid.getRawBoneNode(name));
  for (const [name, { x, y, z, w }] of Object.entries(turns)) {
    humanoid.getNormalizedBoneNode(name)?.quaternion.set(back * x, y, back * z, w);
  }
  humanoid.update();
  const shift = new Vector3(...bones.find((bone) => bone.humanoid === "hips").position);
  shift.sub(placeOf(humanoid.getRawBoneNode("hips")));
  const gapOf = (bone) => gapMm(placeOf(humanoid.getRawBoneNode(bone.humanoid)).add(shift), bone.position);
  return Math.max(...bones.filter((bone) => bone.humanoid).map(gapOf));
}

// Our locals on three.js's nodes must put every joint where we say, and the tracked ones where the
// player's are.
function applyPose({ nodes }, posed) {
  for (const bone of posed.bones) {
    nodes[bone.node].position.fromArray(bone.translation);
    nodes[bone.node].quaternion.fromArray(bone.rotation);
  }
  const gapTo = (bone, place) => gapMm(placeOf(nodes[bone.node]), place);
  const tracked = posed.bones.filter((bone) => TRACKED.includes(bone.humanoid));
  return {
    posed: Math.max(...posed.bones.map((bone) => gapTo(bone, bone.position))),
    reach: Math.max(...tracked.map((bone) => gapTo(bone, posed.pose[bone.humanoid]))),
  };
}

function cornerGap(a, b) {
  const corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]].map((at) => new Vector3(...at));
  return Math.max(...corners.map((at) => gapMm(at.clone().applyMatrix4(a), at.applyMatrix4(b))));
}

// The item is attached as the fitting format says: its scene is added to the raw bone.
async function itemGaps(avatar, path, itemPath) {
  const fitted = join(folder, `fitted-${basename(itemPath)}`);
  const numbers = Object.entries(FIT).map(([option, value]) => `--${option}=${value}`);
  gatherrig("fit", itemPath, "--avatar", path, "--slot", "weapon", ...numbers, "-o", fitted);
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(fitted)));
  const posed = gatherrig("pose", path, clipPath, "--time", TIME_S, "--item", fitted);
  const gaps = applyPose(avatar, posed);

  const { scene } = await load(fitted);
  const wrapper = scene.getObjectByName("EquipmentWrapper");
  const { vrmBoneName, relativeMatrix } = wrapper.userData;
  const bone = avatar.nodes[posed.bones.find((row) => row.humanoid === vrmBoneName).node];
  bone.add(scene);
  wrapper.updateWorldMatrix(true, false);
  const relative = new Matrix4().fromArray(relativeMatrix);
  const asked = new Group();
  asked.rotation.set(...FIT.rotation.map((degrees) => (degrees * Math.PI) / 180));
  asked.position.fromArray(FIT.position);
  asked.scale.setScalar(FIT.scale);
  asked.applyQuaternion(bone.getWorldQuaternion(new Quaternion()));
  asked.position.applyQuaternion(bone.getWorldQuaternion(new Quaternion())).add(placeOf(bone));
  asked.updateMatrix();
  const expected = [
    asked.matrix,
    bone.matrixWorld.clone().multiply(relative),
    new Matrix4().fromArray(posed.itemMatrix).multiply(relative),
  ];
  const item = Math.max(...expected.map((matrix) => cornerGap(wrapper.matrixWorld, matrix)));
  return { ...gaps, item, validatorErrors: issues.numErrors };
}

// The clip must have no added T-pose. Its root is ours to choose, so distances are compared.
function clipGap() {
  const { skeleton, clip } = new BVHLoader().parse(readFileSync(clipPath, "utf8"));
  const mixer = new AnimationMixer(skeleton.bones[0]);
  mixer.clipAction(clip).play();
  mixer.setTime(TIME_S);
  const { humanoid, scale } = gatherrig("inspect", clipPath);
  const { pose } = gatherrig("pose", "vrm", clipPath, "--time", TIME_S);
  const theirs = (name) => placeOf(skeleton.getBoneByName(humanoid[name])).multiplyScalar(scale);
  const gapOf = (a, b) => Math.abs(gapMm(theirs(a), theirs(b)) - gapMm(new Vector3(...pose[a]), pose[b]));
  return Math.max(...TRACKED.flatMap((a) => ["hips", ...TRACKED].map((b) => gapOf(a, b))));
}

const report = { [basename(clipPath)]: { clip: clipGap() } };
for (const path of avatarPaths) {
  const avatar = await loadAvatar(path);
  const gaps = { rest: restGap(avatar, path) };
  if (avatar.vrm) {
    gaps.rotations = rotationGap(avatar, path);
  }
  for (const itemPath of itemPaths.split(",")) {
    for (const [name, gap] of Object.entries(await itemGaps(avatar, path, itemPath))) {
      gaps[name] = Math.max(gaps[name] ?? 0, gap);
    }
  }
  report[basename(path)] = gaps;
}
console.log(JSON.stringify(report));
