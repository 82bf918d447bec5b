// Chooses the models and the strategy for a kind of resource.

import { type BufferGeometry, type Object3D, SkinnedMesh } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { spotGeometry } from "../art/fishing";
import * as growth from "../art/growth";
import { colourOf, STONE } from "../art/palette";
import { stumpGeometry, treeGeometry } from "../art/trees";
import type { Look } from "../assets/casting";
import type { Library } from "../assets/library";
import { memo } from "../assets/memo";
import { flatten, type Model, sculpted } from "../assets/model";
import type { Kind } from "../game/catalog";
import { RIPPLES } from "../stage/water";
import { InstancedStrategy, PlaceholderStrategy, TreeStrategy } from "./instanced_strategies";
import { Instancer, type Shape, type Shapes } from "./instancer";
import { LOD_ENDS_M } from "./lod";
import { StandardStrategy } from "./standard_strategy";
import type { ResourceVisualStrategy } from "./strategy";

export interface Design {
  strategy: ResourceVisualStrategy;
  shapes: Shapes;
}

interface Art {
  whole(kind: Kind, level: number): Model;
  depleted(id: string): Model;
}

function art(
  whole: (id: string, level: number) => BufferGeometry,
  depleted: (id: string) => BufferGeometry,
): Art {
  return {
    whole: ({ id }, level) => sculpted(whole(id, level)),
    depleted: (id) => sculpted(depleted(id)),
  };
}

const ROCK = art(growth.rockGeometry, growth.rubbleGeometry);
const HERB = art(growth.herbGeometry, growth.stubbleGeometry);
const CUBE = art(
  (id) => growth.cubeGeometry(colourOf(id)),
  () => growth.cubeGeometry(STONE),
);

const ART_BY_TYPE: Partial<Record<string, Art>> = {
  tree: art(treeGeometry, stumpGeometry),
  ore: ROCK,
  rock: ROCK,
  mining_rock: ROCK,
  herb: HERB,
  herb_patch: HERB,
  fishing_spot: {
    whole: ({ tool, rank }, level) => [
      { geometry: spotGeometry(tool, rank, level), material: RIPPLES },
    ],
    depleted: () => [],
  },
};

function moves(file: GLTF): boolean {
  let skinned = false;
  file.scene.traverse((object) => (skinned ||= object instanceof SkinnedMesh));
  return file.animations.length > 0 || skinned;
}

export class Designs {
  readonly instancer: Instancer;
  readonly treeInstancer: Instancer;
  private readonly designs = new Map<string, Promise<Design>>();
  private readonly flattened = new Map<GLTF, Model>();

  constructor(
    parent: Object3D,
    private readonly library: Library,
  ) {
    this.instancer = new Instancer(parent, false);
    this.treeInstancer = new Instancer(parent, true);
  }

  /** The same promise for as long as the kind looks the same. */
  of(kind: Kind): Promise<Design> {
    const key = JSON.stringify([
      kind.id,
      kind.type,
      kind.tool,
      kind.rank,
      kind.whole,
      kind.depleted,
    ]);
    return memo(this.designs, key, () => this.make(kind));
  }

  private async make(kind: Kind): Promise<Design> {
    const own = ART_BY_TYPE[kind.type] ?? CUBE;
    const [whole, depleted] = await Promise.all([this.load(kind.whole), this.load(kind.depleted)]);
    const shapes = {
      whole: this.shape(kind.id, kind.whole, whole, () =>
        LOD_ENDS_M.map((_, level) => own.whole(kind, level)),
      ),
      depleted: this.shape(`${kind.id} depleted`, kind.depleted, depleted, () => [
        own.depleted(kind.id),
      ]),
    };
    return { shapes, strategy: this.strategy(kind, shapes, whole[0]) };
  }

  private async load({ assets }: Look): Promise<GLTF[]> {
    const files = await Promise.all(assets.map((asset) => this.library.load(asset)));
    return files.flatMap((file) => file?.gltf ?? []);
  }

  private shape(name: string, look: Look, files: GLTF[], own: () => Model[]): Shape {
    if (files.length === 0) {
      return { name, levels: own(), scale: look.assets.length === 0 ? look.scale : 1 };
    }
    const levels = files.map((file) => memo(this.flattened, file, () => flatten(file.scene)));
    return { name, levels, scale: look.scale };
  }

  private strategy(kind: Kind, shapes: Shapes, file?: GLTF): ResourceVisualStrategy {
    if (file && moves(file)) {
      return new StandardStrategy(file, shapes.whole.scale);
    }
    if (kind.type === "tree") {
      return new TreeStrategy(this.treeInstancer, shapes);
    }
    const Strategy = file || ART_BY_TYPE[kind.type] ? InstancedStrategy : PlaceholderStrategy;
    return new Strategy(this.instancer, shapes);
  }
}
