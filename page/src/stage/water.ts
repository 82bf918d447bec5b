// The materials of ponds and of the ripples over fish. Both move in the shader, at no cost a spot.

import { type Material, MeshBasicMaterial, MeshLambertMaterial } from "three";

export const WATER_LEVEL_M = -0.05;

const time = { value: 0 };

function moving<T extends Material>(material: T, motion: string): T {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = time;
    shader.vertexShader = `uniform float time;\n${shader.vertexShader}`.replace(
      "#include <project_vertex>",
      `${motion}\n#include <project_vertex>`,
    );
  };
  material.customProgramCacheKey = () => motion;
  return material;
}

export const WATER = moving(
  new MeshLambertMaterial({ vertexColors: true, transparent: true, opacity: 0.86 }),
  "vColor.rgb *= 1.0 + 0.09 * sin(time * 1.3 + color.g * 400.0);",
);

export const RIPPLES = moving(
  new MeshBasicMaterial({ vertexColors: true }),
  `#ifdef USE_INSTANCING
    float phase = time * 2.0 + instanceMatrix[3].x * 3.0;
    transformed.xz *= 0.85 + 0.15 * sin(phase);
    transformed.y *= 1.0 + 0.6 * sin(phase);
  #endif`,
);

export function setWaterTime(timeS: number): void {
  // Both motions repeat within this, and a float would lose them after days.
  time.value = timeS % (20 * Math.PI);
}
