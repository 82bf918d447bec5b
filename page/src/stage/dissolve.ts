// Makes a material crumble away, by an amount that each instance has for itself.

import type { Material } from "three";

export const DISSOLVE_S = 1;
export const DISSOLVE_ATTRIBUTE = "dissolved";

const SHARED = "varying float vDissolved; varying vec3 vGrain;\n";

const VERTEX = `void main() {
  vDissolved = ${DISSOLVE_ATTRIBUTE};
  vGrain = (mat3(instanceMatrix) * position) * 9.0;`;

const FRAGMENT = `void main() {
  if (vDissolved > 0.0) {
    float grain = fract(sin(dot(floor(vGrain), vec3(17.13, 59.71, 31.37))) * 4871.31);
    if (grain < vDissolved) discard;
  }`;

export function dissolving(original: Material): Material {
  const material = original.clone();
  material.onBeforeCompile = (shader) => {
    shader.vertexShader =
      `attribute float ${DISSOLVE_ATTRIBUTE};\n${SHARED}` +
      shader.vertexShader.replace("void main() {", VERTEX);
    shader.fragmentShader = SHARED + shader.fragmentShader.replace("void main() {", FRAGMENT);
  };
  return material;
}
