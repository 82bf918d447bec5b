// The renderer, the camera and the light.

import * as THREE from "three";
import { HAZE, makeSky, SKY_RADIUS_M } from "./sky";

const SUN = new THREE.Vector3(22, 34, 18);
const FIELD_OF_VIEW = 48;
const SHADOW_TEXELS = 2048;
const PIXEL_RATIO_MAX = 2;
const INDOOR_BACKDROP = 0x232a33;

export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, SKY_RADIUS_M * 1.2);
  private readonly sun = new THREE.DirectionalLight(0xfff1d8, 1.9);
  private readonly sky = makeSky();

  /** `plain` does without shadows and smoothing, for a slow machine. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    plain: boolean,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: !plain });
    this.renderer.setPixelRatio(plain ? 1 : Math.min(devicePixelRatio, PIXEL_RATIO_MAX));
    this.renderer.shadowMap.enabled = !plain;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.sun.shadow.intensity = 0.8;
    this.scene.background = new THREE.Color(INDOOR_BACKDROP);
    this.scene.fog = new THREE.Fog(HAZE, 30, 750);
    this.scene.add(this.sky, this.sun, this.sun.target);
    this.scene.add(new THREE.HemisphereLight(0xe4efff, 0xcfc49a, 1.8));
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  /** Shadows fall within `reachM` of the focus. */
  render(focus: THREE.Vector3, reachM: number, outdoors: boolean): void {
    const { shadow, target } = this.sun;
    // In whole steps, or the edges of shadows would crawl as the player walks.
    target.position.copy(focus).divideScalar(4).round().multiplyScalar(4);
    this.sun.position.copy(target.position).add(SUN);
    Object.assign(shadow.camera, { left: -reachM, right: reachM, top: reachM, bottom: -reachM });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (reachM / SHADOW_TEXELS) * 4;
    this.sky.position.copy(focus);
    this.sky.visible = outdoors;
    this.renderer.render(this.scene, this.camera);
  }

  resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (!this.renderer.xr.isPresenting && clientHeight > 0) {
      this.renderer.setSize(clientWidth, clientHeight, false);
      // A headset leaves its own in the camera.
      this.camera.fov = FIELD_OF_VIEW;
      this.camera.aspect = clientWidth / clientHeight;
      this.camera.updateProjectionMatrix();
    }
  }
}
