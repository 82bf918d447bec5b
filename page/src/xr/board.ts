// A piece of the page that hangs in the scene. It is laid out unseen in the document, painted onto a
// plane, and pressed by a ray.

import { type ComponentChild, render } from "preact";
import * as THREE from "three";
import controls from "../styles/controls.css" with { type: "text" };
import headset from "../styles/headset.css" with { type: "text" };
import overlays from "../styles/overlays.css" with { type: "text" };
import { make } from "../ui/dom";
import { paint, snapshot } from "./snapshot";

const CSS = [controls, overlays, headset].join("\n");
const DISTANCE_M = 1;
/** Text is then a degree high. */
const PIXEL_M = 0.00127;
const TEXELS_PER_PIXEL = 2;
const SCROLLED = ".sections, #log";
const PRESSED = "button:enabled, input";
/** A ray stops at these, and passes through a toast or a fading line. */
const SOLID = ".panel, #tools";
/** Over the world, whatever stands in between. */
const BOARD_ORDER = 1000;

/** A part of the picture, in pixels. */
interface Area {
  element: HTMLElement;
  box: THREE.Box2;
  /** What it said when it was painted. */
  words: string;
}

export interface Hit {
  board: Board;
  /** In the world. */
  point: THREE.Vector3;
  area: Area;
}

function wordsOf(element: HTMLElement): string {
  return `${element.dataset.item ?? ""} ${element.textContent}`;
}

function planeOf(material: THREE.MeshBasicMaterialParameters) {
  const overAll = { transparent: true, depthTest: false, depthWrite: false, fog: false };
  return new THREE.Mesh(
    new THREE.PlaneGeometry(),
    new THREE.MeshBasicMaterial({ ...overAll, ...material }),
  );
}

export class Board {
  /** Its origin is the eyes. */
  readonly group = new THREE.Group();
  readonly element = make("div", "board");
  /** The picture that is shown, as an SVG and as pixels. */
  painted = "";
  readonly canvas = make("canvas");
  /** Of that picture, with what can be pressed first. */
  areas: Area[] = [];
  private readonly texture = new THREE.CanvasTexture(this.canvas);
  private readonly plane = planeOf({ map: this.texture });
  private readonly glow = planeOf({ opacity: 0.18 });
  /** Its units are pixels, from the top left. */
  private readonly sheet = new THREE.Group();
  private isStale = false;
  private isPainting = false;

  /** Boards of a higher `layer` cover the others. */
  constructor(widthPx: number, heightPx: number, layer = 0) {
    const { canvas, texture, plane, glow, sheet } = this;
    const styles = new CSSStyleSheet();
    styles.replaceSync(CSS);
    const host = document.body.appendChild(make("div", "offstage"));
    Object.assign(host.attachShadow({ mode: "open" }), { adoptedStyleSheets: [styles] });
    host.shadowRoot?.append(this.element);
    Object.assign(this.element.style, { width: `${widthPx}px`, height: `${heightPx}px` });

    canvas.width = widthPx * TEXELS_PER_PIXEL;
    canvas.height = heightPx * TEXELS_PER_PIXEL;
    Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, anisotropy: 4, flipY: false });
    plane.position.set(widthPx / 2, heightPx / 2, 0);
    plane.scale.set(widthPx, heightPx, 1);
    plane.renderOrder = BOARD_ORDER + 2 * layer;
    glow.renderOrder = plane.renderOrder + 1;
    plane.material.side = glow.material.side = THREE.DoubleSide;
    plane.material.forceSinglePass = glow.material.forceSinglePass = true;
    sheet.position.set((-widthPx * PIXEL_M) / 2, (heightPx * PIXEL_M) / 2, -DISTANCE_M);
    sheet.scale.set(PIXEL_M, -PIXEL_M, PIXEL_M);
    this.group.add(sheet.add(plane, glow));
    this.group.visible = false;
  }

  /** Its middle lies so many degrees to the left of straight ahead, and above it. */
  hang(left: number, up: number): void {
    const { degToRad } = THREE.MathUtils;
    this.group.rotation.set(degToRad(up), degToRad(left), 0, "YXZ");
  }

  show(content: ComponentChild): void {
    render(content, this.element);
    this.isStale = true;
  }

  /** Call it each frame. It paints only what has changed, one picture at a time. */
  async refresh(): Promise<void> {
    if (!this.isStale || this.isPainting) {
      return;
    }
    this.isStale = false;
    const isEmpty = this.element.textContent === "" && !this.element.querySelector(SOLID);
    const svg = isEmpty ? "" : snapshot(this.element, CSS);
    const areas = [...this.measure(PRESSED), ...this.measure(SOLID)];
    if (!isEmpty && svg !== this.painted) {
      this.isPainting = true;
      await paint(svg, this.canvas).finally(() => (this.isPainting = false));
      this.texture.needsUpdate = true;
    }
    this.painted = svg;
    this.areas = areas;
    this.group.visible = !isEmpty;
  }

  hit(caster: THREE.Raycaster): Hit | undefined {
    const point = caster.intersectObject(this.plane)[0]?.point;
    if (!point) {
      return undefined;
    }
    const { x, y } = this.sheet.worldToLocal(point.clone());
    const area = this.areas.find(({ box }) => box.containsPoint(new THREE.Vector2(x, y)));
    return area && { board: this, point, area };
  }

  /** Where the middle of an area is in the world. */
  placeOf({ box }: Area): THREE.Vector3 {
    return this.sheet.localToWorld(new THREE.Vector3(...box.getCenter(new THREE.Vector2())));
  }

  light(area?: Area): void {
    this.glow.visible = area?.element.matches(PRESSED) ?? false;
    if (area) {
      const [middle, size] = [new THREE.Vector2(), new THREE.Vector2()];
      this.glow.position.set(...area.box.getCenter(middle).toArray(), 0);
      this.glow.scale.set(...area.box.getSize(size).toArray(), 1);
    }
  }

  /** What a press there is for. Nothing, if that has become something that is not yet shown. */
  controlIn({ element, words }: Area): HTMLElement | undefined {
    const isAsShown = element.isConnected && wordsOf(element) === words;
    return isAsShown && element.matches(PRESSED) ? element : undefined;
  }

  get scrolled(): Element | null {
    return this.element.querySelector(SCROLLED);
  }

  private measure(selector: string): Area[] {
    const corner = this.element.getBoundingClientRect();
    const boxOf = (element: Element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const box = new THREE.Box2(new THREE.Vector2(left, top), new THREE.Vector2(right, bottom));
      return box.translate(new THREE.Vector2(-corner.left, -corner.top));
    };
    return [...this.element.querySelectorAll<HTMLElement>(selector)]
      .map((element) => {
        const box = boxOf(element).intersect(boxOf(element.closest(SCROLLED) ?? this.element));
        return { element, box, words: wordsOf(element) };
      })
      .filter(({ box }) => !box.isEmpty());
  }
}
