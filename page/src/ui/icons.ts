// Paints a sculpted model flat, far facets first, to be an icon.

import * as THREE from "three";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import { boundsOf, type Model } from "../assets/model";
import type { Item } from "../game/catalog";

const SIZE_PX = 96;
const LIGHT = new THREE.Vector3(-0.4, 0.7, 0.6).normalize();
/** A model this much taller than it is deep lies along the diagonal. */
const SLENDER = 1.25;

function facetsOf(
  geometry: THREE.BufferGeometry,
): { shape: THREE.Triangle; colour: THREE.Color }[] {
  const [corners, colours] = [geometry.getAttribute("position"), geometry.getAttribute("color")];
  return Array.from({ length: corners.count / 3 }, (_, facet) => ({
    shape: new THREE.Triangle().setFromAttributeAndIndices(
      corners,
      facet * 3,
      facet * 3 + 1,
      facet * 3 + 2,
    ),
    colour: new THREE.Color().fromBufferAttribute(colours, facet * 3),
  }));
}

/** To a size of 1. */
function turned(model: Model, geometry: THREE.BufferGeometry): THREE.BufferGeometry {
  const size = boundsOf(model).getSize(new THREE.Vector3());
  const copy = geometry.clone().rotateY(0.45).rotateX(0.3);
  copy.rotateZ(size.y > SLENDER * Math.max(size.x, size.z) ? -0.7 : 0).center();
  const { x, y } = boundsOf([{ geometry: copy }]).getSize(size);
  const scale = 1 / Math.max(x, y);
  return copy.scale(scale, scale, scale);
}

/** Gives each item's icon as a data URL, and paints it only once. */
export function iconsOf(models: ItemModels): (item: Item) => string {
  const icons = new Map<string, string>();
  return (item) => memo(icons, item.id, () => paintIcon(models.own(item)));
}

function paintIcon(model: Model): string {
  const solids = model.map(({ geometry }) => turned(model, geometry));
  return paintFlat(solids, 1.09);
}

/** A data URL of a square round the origin, as seen from +Z. */
export function paintFlat(solids: THREE.BufferGeometry[], side: number): string {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = SIZE_PX;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) {
    return "";
  }
  const scale = SIZE_PX / side;
  pen.setTransform(scale, 0, 0, -scale, SIZE_PX / 2, SIZE_PX / 2);
  pen.lineJoin = "round";
  pen.lineWidth = 1.5 / scale;
  const depth = ({ a, b, c }: THREE.Triangle) => a.z + b.z + c.z;
  const facets = solids.flatMap(facetsOf);
  for (const { shape, colour } of facets.sort((p, q) => depth(p.shape) - depth(q.shape))) {
    const normal = shape.getNormal(new THREE.Vector3());
    if (normal.z > 0) {
      pen.fillStyle = pen.strokeStyle = colour
        .multiplyScalar(0.75 + 0.55 * normal.dot(LIGHT))
        .getStyle();
      pen.beginPath();
      [shape.a, shape.b, shape.c].forEach(({ x, y }) => pen.lineTo(x, y));
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
  }
  return canvas.toDataURL();
}
