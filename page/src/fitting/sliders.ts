// The controls of a fitting: a slider and a number for each of position, rotation and scale.

import { MathUtils } from "three";
import { make } from "../ui/dom";

type Place = [number, number, number];

export interface Adjustment {
  position: Place;
  rotation: Place;
  scale: number;
}

interface Range {
  min: number;
  max: number;
  step: number;
}

const POSITION_M: Range = { min: -0.8, max: 0.8, step: 0.001 };
const ROTATION_DEGREES: Range = { min: -180, max: 180, step: 0.5 };
const SCALE: Range = { min: 0.001, max: 5, step: 0.001 };
const AXES = ["x", "y", "z"] as const;

class Slider {
  readonly element: HTMLElement;
  private readonly inputs: HTMLInputElement[];
  private current = 0;

  constructor(
    id: string,
    label: string,
    private readonly range: Range,
  ) {
    this.inputs = ["range", "number"].map((type) => {
      const input = Object.assign(make("input"), { type }, range);
      input.id = `${id}-${type}`;
      input.ariaLabel = id.replace("fit-", "").replace("-", " ");
      input.oninput = () => this.set(input.valueAsNumber, input);
      input.onchange = () => this.set(this.current);
      return input;
    });
    this.element = make("div", "slider", make("span", "", label), ...this.inputs);
  }

  get value(): number {
    return this.current;
  }

  /** `typedIn` is left as it is, since it may hold half a number. */
  set(value: number, typedIn?: HTMLInputElement): void {
    const { min, max, step } = this.range;
    if (!Number.isNaN(value)) {
      this.current = Number(
        (Math.round(MathUtils.clamp(value, min, max) / step) * step).toFixed(3),
      );
    }
    this.inputs
      .filter((input) => input !== typedIn)
      .forEach((input) => (input.valueAsNumber = this.current));
  }
}

export class Sliders {
  private readonly position = AXES.map(
    (axis) => new Slider(`fit-position-${axis}`, axis, POSITION_M),
  );
  private readonly rotation = AXES.map(
    (axis) => new Slider(`fit-rotation-${axis}`, axis, ROTATION_DEGREES),
  );
  private readonly scale = new Slider("fit-scale", "×", SCALE);

  constructor(parent: HTMLElement) {
    const section = (title: string, sliders: Slider[]) =>
      parent.append(make("h3", "", title), ...sliders.map(({ element }) => element));
    section("Position, in metres", this.position);
    section("Rotation, in degrees", this.rotation);
    section("Scale", [this.scale]);
  }

  get value(): Adjustment {
    return {
      position: this.position.map(({ value }) => value) as Place,
      rotation: this.rotation.map(({ value }) => MathUtils.degToRad(value)) as Place,
      scale: this.scale.value,
    };
  }

  set value({ position, rotation, scale }: Adjustment) {
    this.position.forEach((slider, axis) => slider.set(position[axis] ?? 0));
    this.rotation.forEach((slider, axis) => slider.set(MathUtils.radToDeg(rotation[axis] ?? 0)));
    this.scale.set(scale);
  }
}
