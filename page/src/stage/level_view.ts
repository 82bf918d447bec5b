// Draws a space's scene, or else its collision mesh, and says what a ray meets of it. Its places are
// the scene's.

import * as THREE from "three";
import { isMesh } from "../assets/model";
import type { Game } from "../game/game";
import { CHEST_M, type Hit, raised, UP, type Walls } from "../game/walls";
import { isCut, makeCuttable } from "./cutaway";
import { isRoom } from "./room";
import { bareMaterial } from "./surfaces";

/** Anything higher is the sky. */
const ROOF_SEARCH_M = 15;
/** The cut is under the ceiling, and no higher than a storey. */
const ROOF_MARGIN_M = 0.1;
const ROOF_CUT_MAX_M = 3.4;
const CUT_SURFACES_MAX = 16;
const HILL_NORMAL_Y_MIN = 0.3;

function dispose(root: THREE.Object3D): void {
  root.traverse((object) => {
    if (isMesh(object)) {
      object.geometry.dispose();
      for (const part of Object.values(object.material)) {
        if (part instanceof THREE.Texture) {
          part.dispose();
        }
      }
    }
  });
}

function bare(walls: Walls, indoors: boolean): THREE.Mesh {
  const mesh = new THREE.Mesh(walls.geometry, bareMaterial(indoors));
  walls.geometry.computeVertexNormals();
  mesh.position.copy(walls.centre);
  mesh.name = "collision mesh";
  return mesh;
}

export class LevelView {
  readonly group = new THREE.Group();
  /** The triangles of what is drawn. */
  private surfaces?: Walls;

  constructor(private readonly game: Game) {}

  /** Whether it takes the place of the page's own ground, or is about to. */
  get isShown(): boolean {
    const { walls, scene } = this.game.level;
    return this.surfaces !== undefined || walls.isAwaited || scene.isAwaited;
  }

  update(): void {
    const { level, surroundings } = this.game;
    const [walls, scene] = [level.walls.made, level.scene.made];
    const surfaces = scene?.surfaces ?? walls;
    this.group.position.copy(surroundings.origin).negate();
    if (surfaces !== this.surfaces) {
      const indoors = surroundings.space !== undefined && isRoom(surroundings.space);
      this.surfaces = surfaces;
      this.show(scene?.root ?? (walls && bare(walls, indoors)), indoors);
    }
  }

  /** The first surface along the ray that is not cut away. */
  cast({ origin: start, direction }: THREE.Ray): Hit | undefined {
    let from = start;
    for (let count = 0; count < CUT_SURFACES_MAX; count++) {
      const hit = this.first(from, direction);
      if (!hit || !isCut(hit.point, true)) {
        return hit && { ...hit, distance: hit.point.distanceTo(start) };
      }
      from = hit.point.addScaledVector(direction, 0.01);
    }
    return undefined;
  }

  /** How far the camera can go from its target before it is under the ground. */
  roomBehind({ origin, direction }: THREE.Ray): number {
    const hit = this.first(origin, direction);
    return hit && hit.normal.y > HILL_NORMAL_Y_MIN ? hit.distance : Infinity;
  }

  /** The height over the feet from which to cut a roof, if one lies between them and the eye. */
  roofOver(feet: THREE.Vector3, eye: THREE.Vector3): number | undefined {
    const ceiling = this.first(raised(feet, CHEST_M), UP, ROOF_SEARCH_M)?.point.y ?? Infinity;
    const cutM = ceiling - ROOF_MARGIN_M;
    return eye.y > cutM ? Math.min(cutM - feet.y, ROOF_CUT_MAX_M) : undefined;
  }

  private first(from: THREE.Vector3, direction: THREE.Vector3, lengthM?: number): Hit | undefined {
    const { origin } = this.game.surroundings;
    const hit = this.surfaces?.cast(from.clone().add(origin), direction, lengthM);
    hit?.point.sub(origin);
    return hit;
  }

  /** Indoors, the ceiling would put everything in the shade. */
  private show(root: THREE.Object3D | undefined, indoors: boolean): void {
    dispose(this.group);
    this.group.clear();
    root?.traverse((object) => {
      // The page has lights of its own.
      object.visible &&= !(object instanceof THREE.Light);
      if (isMesh(object)) {
        object.castShadow = !indoors;
        object.receiveShadow = true;
      }
    });
    if (root) {
      makeCuttable(root, true);
      this.group.add(root);
    }
  }
}
