// Turns a survey into meshes: faceted ground, ponds, and tufts, flowers and pebbles.

import * as THREE from "three";
import { chance, rolling } from "../art/chance";
import { Sculpt, PAINT } from "../art/sculpt";
import { sculpted } from "../assets/model";
import { Pool } from "./pool";
import { CELL_M, CELLS, type Corner, type Survey } from "./survey";
import { WATER, WATER_LEVEL_M } from "./water";

const { smoothstep } = THREE.MathUtils;

const colour = (hex: number) => new THREE.Color(hex);
const GRASS = colour(0x7fb254);
const MEADOW = colour(0x9cc25c);
const SHADE = colour(0x5f9a48);
const GRAVEL = colour(0xaaa291);
const PATH = colour(0xcbb083);
const SAND = colour(0xe3d3a0);
const SHALLOWS = colour(0x6fd0d2);
const DEEPS = colour(0x2f8fc4);
const PLAIN = GRASS.clone().lerp(MEADOW, 0.5);

/** The share of a pond's reach at which the bank starts to fall. */
const SHORE = 0.3;

type Facet = [Corner, Corner, Corner];

function flower(petals: number): Sculpt {
  return new Sculpt()
    .rod(0x4f9440, [0.012, 0.008, 0.2], {}, 3)
    .add(new THREE.OctahedronGeometry(0.05), petals, { at: [0, 0.22, 0], scale: [1, 0.6, 1] });
}

function blades(green: number, heightM: number): Sculpt {
  const sculpt = new Sculpt();
  for (let blade = 0; blade < 3; blade++) {
    const cone = new THREE.ConeGeometry(0.035, heightM, 3, 1, true).translate(0, heightM / 2, 0);
    sculpt.add(cone, green, { turn: [0.3, blade * 2.1, 0] });
  }
  return sculpt;
}

const isLawn = (at: Corner) => Math.max(at.water, at.gravel, at.path) < 0.15;

/** Each with its chance of standing at a corner. */
const SCATTER: [Sculpt, (at: Corner) => number][] = [
  [blades(0x74b04a, 0.26), (at) => (isLawn(at) ? 0.16 : 0)],
  [flower(0xfff8ec), (at) => (isLawn(at) && rolling(at.x / 6, at.z / 6) > 0.62 ? 0.22 : 0)],
  [flower(0xffd23e), (at) => (isLawn(at) && rolling(at.z / 5, at.x / 5) > 0.7 ? 0.22 : 0)],
  [blades(0x5e9a50, 0.8), (at) => (at.water > 0.26 && at.water < 0.4 ? 0.22 : 0)],
  [
    new Sculpt().lump(0x9a9ca3, 0.11, { scale: [1.2, 0.7, 1] }),
    (at) => (at.gravel > 0.2 ? 0.2 : 0.004),
  ],
];

function groundColour(middle: Corner, edge: number): THREE.Color {
  return GRASS.clone()
    .lerp(MEADOW, rolling(middle.x / 9, middle.z / 9))
    .lerp(SHADE, smoothstep(middle.shade, 0, 0.7) * 0.8)
    .lerp(GRAVEL, smoothstep(middle.gravel, 0.15, 0.35))
    .lerp(PATH, smoothstep(middle.path, 0.2, 0.4))
    .lerp(SAND, smoothstep(middle.water, 0.1, 0.22))
    .multiplyScalar(0.965 + 0.07 * chance(middle.x * 9, middle.z * 9))
    .lerp(PLAIN, edge);
}

function middleOf([a, b, c]: Facet): Corner {
  const mean = (key: keyof Corner) => (a[key] + b[key] + c[key]) / 3;
  const [x, z, water] = [mean("x"), mean("z"), mean("water")];
  return { x, z, water, gravel: mean("gravel"), shade: mean("shade"), path: mean("path") };
}

class Sheet {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];

  add(facet: Facet, height: (corner: Corner) => number, { r, g, b }: THREE.Color): void {
    for (const corner of facet) {
      this.positions.push(corner.x, height(corner), corner.z);
      this.colours.push(r, g, b);
    }
  }

  pourInto(mesh: THREE.Mesh): void {
    mesh.geometry.dispose();
    mesh.geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(this.positions, 3))
      .setAttribute("color", new THREE.Float32BufferAttribute(this.colours, 3));
    mesh.geometry.computeVertexNormals();
  }
}

export class Terrain {
  readonly group = new THREE.Group();
  private readonly ground = new THREE.Mesh(undefined, PAINT);
  private readonly water = new THREE.Mesh(undefined, WATER);
  private readonly plain: THREE.Mesh;
  private readonly scatter = SCATTER.map(([sculpt, odds]) => ({
    odds,
    pool: new Pool(this.group, sculpted(sculpt.geometry()), {
      name: "scatter",
      castsShadow: false,
    }),
  }));

  constructor() {
    const holeM = (CELLS / 2 - 1) * CELL_M * Math.SQRT2;
    const ring = new THREE.RingGeometry(holeM, 900, 4, 1, Math.PI / 4).rotateX(-Math.PI / 2);
    this.plain = new THREE.Mesh(ring, new THREE.MeshLambertMaterial({ color: PLAIN }));
    this.ground.receiveShadow = this.water.receiveShadow = true;
    this.water.name = "water";
    this.group.add(this.ground, this.water, this.plain);
  }

  build(survey: Survey, centre: THREE.Vector3): void {
    const [ground, water] = [new Sheet(), new Sheet()];
    this.scatter.forEach(({ pool }) => pool.clear());
    for (let row = 0; row < CELLS; row++) {
      for (let column = 0; column < CELLS; column++) {
        const [a, b] = [survey.at(column, row), survey.at(column + 1, row)];
        const [c, d] = [survey.at(column, row + 1), survey.at(column + 1, row + 1)];
        const out = Math.max(Math.abs(column / CELLS - 0.5), Math.abs(row / CELLS - 0.5)) * 2;
        if (a && b && c && d) {
          addFacet([a, c, b], smoothstep(out, 0.75, 1), ground, water);
          addFacet([b, c, d], smoothstep(out, 0.75, 1), ground, water);
          this.plant(a, 1 - smoothstep(out, 0.5, 0.9));
        }
      }
    }
    ground.pourInto(this.ground);
    water.pourInto(this.water);
    this.plain.position.set(centre.x, -0.02, centre.z);
  }

  private plant(at: Corner, density: number): void {
    const luck = (key: number) => chance(at.x * 9, at.z * 9, key);
    const found = this.scatter.find(({ odds }, index) => luck(index) < odds(at) * density);
    if (found) {
      const size = new THREE.Vector3().setScalar(0.7 + luck(-1) * 0.7);
      const matrix = new THREE.Matrix4().makeRotationY(luck(-2) * 7).scale(size);
      found.pool.push(matrix.setPosition(at.x, bedHeight(at), at.z));
    }
  }
}

export function bedHeight({ water }: Pick<Corner, "water">): number {
  return -Math.max(0, water - SHORE) * 1.3;
}

function addFacet(facet: Facet, edge: number, ground: Sheet, water: Sheet): void {
  const middle = middleOf(facet);
  ground.add(facet, bedHeight, groundColour(middle, edge));
  if (facet.some((corner) => corner.water > SHORE)) {
    const depth = smoothstep(middle.water + 0.06 * chance(middle.x * 9, middle.z * 9), SHORE, 0.7);
    water.add(facet, () => WATER_LEVEL_M, SHALLOWS.clone().lerp(DEEPS, depth));
  }
}
