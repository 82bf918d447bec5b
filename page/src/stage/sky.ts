// The backdrop, which travels with the camera: a dome, mountains, woods and clouds.

import * as THREE from "three";
import { chance } from "../art/chance";
import { Sculpt } from "../art/sculpt";

export const HAZE = 0xcfe6ee;
export const SKY_RADIUS_M = 800;

function dome(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(SKY_RADIUS_M, 12, 24);
  const corners = geometry.getAttribute("position");
  const colours = [];
  for (let index = 0; index < corners.count; index++) {
    const height = THREE.MathUtils.smoothstep(corners.getY(index) / SKY_RADIUS_M, 0, 0.4);
    colours.push(...new THREE.Color(HAZE).lerp(new THREE.Color(0x62a8e8), height).toArray());
  }
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  const material = new THREE.MeshBasicMaterial({
    vertexColors: true,
    side: THREE.BackSide,
    fog: false,
  });
  return new THREE.Mesh(geometry, material);
}

function around(index: number, count: number, distanceM: number, y: number) {
  const angle = ((index + chance(index, count) * 0.7) / count) * Math.PI * 2;
  return [Math.sin(angle) * distanceM, y, Math.cos(angle) * distanceM] as const;
}

function horizon(): THREE.Mesh {
  const sculpt = new Sculpt();
  for (let peak = 0; peak < 26; peak++) {
    const heightM = 45 + chance(peak, 1) * 60;
    const at = around(peak, 26, 560 + chance(peak, 2) * 80, -2);
    sculpt.rod(0x9fbdd3, [heightM * 1.5, 0, heightM], { at, turn: [0, peak, 0] }, 5);
    if (heightM > 75) {
      const cap = { at: [at[0], heightM * 0.72 - 1, at[2]], turn: [0, peak, 0] } as const;
      sculpt.rod(0xf4f8fc, [heightM * 0.43, 0, heightM * 0.285], cap, 5);
    }
  }
  for (let hill = 0; hill < 30; hill++) {
    const placing = {
      at: around(hill, 30, 330 + chance(hill, 3) * 70, -4),
      scale: [1, 0.33, 1],
    } as const;
    sculpt.lump(hill % 2 ? 0x93bd9a : 0xa3c79c, 45 + chance(hill, 4) * 30, placing, 1);
  }
  for (let fir = 0; fir < 260; fir++) {
    const heightM = 9 + chance(fir, 9) * 9;
    const at = around(fir, 260, 235 + chance(fir, 10) * 30, 0);
    sculpt.rod(fir % 2 ? 0x6fa585 : 0x7db08a, [heightM * 0.36, 0, heightM], { at }, 4);
  }
  for (let puff = 0; puff < 42; puff++) {
    const [x, y, z] = around(puff % 14, 14, 520, 115 + chance(puff % 14, 5) * 110);
    const at = [
      x + chance(puff, 6) * 70,
      y + chance(puff, 7) * 8,
      z + chance(puff, 8) * 70,
    ] as const;
    sculpt.lump(0xffffff, 22 + chance(puff) * 16, { at, scale: [1.4, 0.42, 1.4] });
  }
  // Lit by hand, so that it stays pale whichever side the sun is on.
  const geometry = sculpt.geometry();
  const [colours, normals] = [geometry.getAttribute("color"), geometry.getAttribute("normal")];
  colours.array.forEach((value, index) => {
    colours.array[index] = value * (0.92 + 0.16 * normals.getX(Math.floor(index / 3)));
  });
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true, fog: false }));
}

export function makeSky(): THREE.Group {
  const sky = new THREE.Group().add(dome(), horizon());
  // Last, so that what stands in front spares its pixels.
  sky.renderOrder = 1;
  return sky;
}
