// The paint of a collision mesh, which has none of its own. It goes by slope and by place: planks and
// panelling indoors, and outdoors grass and stone.

import { Color, DoubleSide, type Material, MeshLambertMaterial } from "three";
import { CUT_WOOD } from "../art/palette";

interface Paint {
  floor: number;
  wall: number;
  /** Of a floor's tiles and a wall's, in metres. Their edges show the eye how a surface lies. */
  floorTile: [number, number];
  wallTile: [number, number];
}

const INDOORS: Paint = {
  floor: CUT_WOOD,
  wall: 0xf0e2c4,
  floorTile: [0.5, 4],
  wallTile: [1.25, 8],
};
const OUTDOORS: Paint = { floor: 0x86b457, wall: 0xb9b6ae, floorTile: [1, 1], wallTile: [1, 0.5] };

const vector = (values: number[]) => `vec${values.length}(${values.join()})`;

function painted({ floor, wall, floorTile, wallTile }: Paint): Material {
  const shade = `
    vec3 facing = abs(normalize(cross(dFdx(vCorner), dFdy(vCorner))));
    bool isFloor = facing.y > 0.6;
    vec2 place = isFloor ? vCorner.xz : facing.x > facing.z ? vCorner.zy : vCorner.xy;
    place /= isFloor ? ${vector(floorTile)} : ${vector(wallTile)};
    place.y += isFloor ? 0.0 : 0.01;
    vec2 tile = floor(place);
    float sharp = 1.0 - smoothstep(0.1, 0.5, length(fwidth(place)));
    diffuseColor.rgb = isFloor ? ${vector(new Color(floor).toArray())} : ${vector(new Color(wall).toArray())};
    diffuseColor.rgb *= 0.94 + sharp * 0.12 * (mod(tile.x + tile.y, 2.0) - 0.5);`;
  const material = new MeshLambertMaterial({ side: DoubleSide });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec3 vCorner;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "#include <begin_vertex>\nvCorner = position;",
    );
    shader.fragmentShader = `varying vec3 vCorner;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      shade,
    );
  };
  material.customProgramCacheKey = () => shade;
  return material;
}

const MATERIALS = { indoors: painted(INDOORS), outdoors: painted(OUTDOORS) };

export function bareMaterial(indoors: boolean): Material {
  return indoors ? MATERIALS.indoors : MATERIALS.outdoors;
}
