// The line from the pointing hand, with a dot where it lands and the name of what is there.

import * as THREE from "three";
import { Sign } from "./sign";

const LENGTH_M = 1.5;
/** These are as seen from a metre away, and look the same from any distance. */
const DOT_M = 0.004;
const LABEL = { heightM: 0.034, aboveM: 0.06 };
/** Over the boards. */
const ORDER = 2000;

export class Beam {
  /** In the world. */
  readonly group = new THREE.Group();
  readonly label = new Sign(LABEL.heightM);
  private readonly line = new THREE.Mesh(
    new THREE.BoxGeometry(0.003, 0.003, 1).translate(0, 0, 0.5),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.35, depthTest: false }),
  );
  private readonly dot = new THREE.Mesh(
    new THREE.SphereGeometry(DOT_M, 12, 8),
    new THREE.MeshBasicMaterial({ transparent: true, depthTest: false }),
  );
  private readonly end = new THREE.Group().add(this.dot, this.label.sprite);

  constructor() {
    this.label.sprite.position.y = LABEL.aboveM;
    this.group.add(this.line, this.end).traverse((part) => (part.renderOrder = ORDER));
  }

  /** It reaches as far along the ray as `point` is from the hand. */
  show(ray?: THREE.Ray, point?: THREE.Vector3, label = ""): void {
    this.group.visible = ray !== undefined;
    this.end.visible = point !== undefined;
    this.label.write(label);
    if (ray) {
      const distanceM = point?.distanceTo(ray.origin) ?? LENGTH_M;
      ray.at(distanceM, this.end.position);
      this.end.scale.setScalar(Math.max(1, distanceM));
      this.line.position.copy(ray.origin);
      this.line.scale.z = Math.min(distanceM, LENGTH_M);
      this.line.lookAt(this.end.position);
    }
  }
}
