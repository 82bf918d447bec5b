// Whatever stands between the camera and the player is cut away. Under a roof, the level opens like
// a doll's house: the roof goes, and the walls on the camera's side. What is cut still casts its
// shadow. The shader and `isCut` must agree, so that a click hits what is seen.

import { type Material, MathUtils, type Object3D, Vector3 } from "three";
import { isMesh } from "../assets/model";

/** Heights are over the player's feet. What is lower stays, to show where a wall or a trunk is. */
const STUB_M = 0.9;
const HEAD_M = 2.2;
/** Of the hole round the line of sight, at the player and at the camera. */
const RADIUS_M = { near: 1.9, far: 3.4 };
/** The share of that radius at which the edge begins to fray. */
const CORE = 0.7;
/** How far towards the camera the hole begins: beside the player, and over their head. */
const START_M = { beside: 0.2, over: -0.7 };
/** It is this wide there, to each side, and opens like a wedge. So a door beside them stays whole. */
const MOUTH_M = 0.45;
const ROOF_RADIUS_M = 24;
const ROOF_OPENS_M_PER_S = 60;

const glsl = (value: number) => value.toFixed(2);

const VERTEX = `#include <project_vertex>
  vPlace = cameraPosition + mvPosition.xyz * mat3(viewMatrix);`;

const FRAGMENT = `varying vec3 vPlace;
uniform vec3 cutFeet, cutSight;
uniform float cutRoof, cutRoofRadius;
uniform bool cutIsLevel;
void main() {
  vec3 cutFrom = vPlace - cutFeet;
  if (cutFrom.y > ${glsl(STUB_M)} && cutSight != vec3(0.0)) {
    vec3 from = cutFrom - vec3(0.0, ${glsl(STUB_M)}, 0.0);
    float along = clamp(dot(from, cutSight) / dot(cutSight, cutSight), 0.0, 1.0);
    float radius = mix(${glsl(RADIUS_M.near)}, ${glsl(RADIUS_M.far)}, along);
    float kept = smoothstep(${glsl(CORE)}, 1.0, distance(from, cutSight * along) / radius);
    float start = cutFrom.y > ${glsl(HEAD_M)} ? ${glsl(START_M.over)} : ${glsl(START_M.beside)};
    float grain = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
    vec2 back = normalize(cutSight.xz);
    start += max(0.0, abs(from.x * back.y - from.z * back.x) - ${glsl(MOUTH_M)});
    if (kept <= grain && dot(from.xz, back) > start) discard;
    bool isOpened = cutFrom.y > cutRoof || dot(from.xz, back) > ${glsl(START_M.beside)};
    if (cutIsLevel && isOpened && length(from.xz) < cutRoofRadius) discard;
  }`;

const feet = new Vector3();
/** From the player to the camera. While it is zero, nothing is cut. */
const sight = new Vector3();
const uniforms = {
  cutFeet: { value: feet },
  cutSight: { value: sight },
  cutRoof: { value: 0 },
  cutRoofRadius: { value: 0 },
};
const copies = new WeakMap<Material, Material>();

/** A copy of the material, which gives way. A level shares none with other things. */
export function cuttable(original: Material, isLevel = false): Material {
  const known = copies.get(original);
  if (known) {
    return known;
  }
  const material = original.clone();
  material.onBeforeCompile = (shader, renderer) => {
    original.onBeforeCompile(shader, renderer);
    Object.assign(shader.uniforms, uniforms, { cutIsLevel: { value: isLevel } });
    shader.vertexShader = `varying vec3 vPlace;\n${shader.vertexShader}`.replace(
      "#include <project_vertex>",
      VERTEX,
    );
    shader.fragmentShader = shader.fragmentShader.replace("void main() {", FRAGMENT);
  };
  material.customProgramCacheKey = () => `cuttable ${original.customProgramCacheKey()}`;
  copies.set(original, material).set(material, material);
  return material;
}

export function makeCuttable(root: Object3D, isLevel = false): void {
  root.traverse((object) => {
    if (isMesh(object)) {
      object.material = cuttable(object.material, isLevel);
    }
  });
}

/** Without an `eye`, as in a headset, nothing is cut. */
export function cutTowards(player: Vector3, eye?: Vector3): void {
  feet.copy(player);
  if (eye) {
    sight.subVectors(eye, player).y -= STUB_M;
  } else {
    sight.set(0, 0, 0);
  }
}

/** Opens a roof that is this high over the player's feet, or closes the last one. */
export function cutRoof(heightM: number | undefined, elapsedS: number): void {
  const { cutRoof: roof, cutRoofRadius: radius } = uniforms;
  const changeM = ROOF_OPENS_M_PER_S * elapsedS * (heightM === undefined ? -1 : 1);
  roof.value = heightM ?? roof.value;
  radius.value = MathUtils.clamp(radius.value + changeM, 0, ROOF_RADIUS_M);
}

/** Whether a point of something that gives way is now cut away. */
export function isCut(point: Vector3, isLevel = false): boolean {
  const heightM = point.y - feet.y;
  if (heightM <= STUB_M || sight.lengthSq() === 0) {
    return false;
  }
  const from = point
    .clone()
    .sub(feet)
    .setY(heightM - STUB_M);
  const along = MathUtils.clamp(from.dot(sight) / sight.lengthSq(), 0, 1);
  const radiusM = (MathUtils.lerp(RADIUS_M.near, RADIUS_M.far, along) * (1 + CORE)) / 2;
  const back = sight.clone().setY(0).normalize();
  const asideM = Math.max(0, Math.abs(from.x * back.z - from.z * back.x) - MOUTH_M);
  const isInHole =
    from.distanceTo(sight.clone().multiplyScalar(along)) < radiusM &&
    from.dot(back) > START_M[heightM > HEAD_M ? "over" : "beside"] + asideM;
  const isOpened = heightM > uniforms.cutRoof.value || from.dot(back) > START_M.beside;
  const isNear = Math.hypot(from.x, from.z) < uniforms.cutRoofRadius.value;
  return isInHole || (isLevel && isOpened && isNear);
}
