// The controls of a fitting: a slider and a number for each of position, rotation and scale. A
// slider covers what is usual. A number is taken as it is typed or read from a file.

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
  /** Takes off what floats have added, and a whole turn. */
  tidy: (value: number) => number;
}

const decimals = (value: number, count: number) => Number(value.toFixed(count)) + 0;
const POSITION_M: Range = { min: -0.8, max: 0.8, step: 0.001, tidy: (m) => decimals(m, 5) };
const SCALE: Range = { min: 0.001, max: 5, step: 0.001, tidy: (by) => Number(by.toPrecision(5)) };
const ROTATION_DEGREES: Range = {
  min: -180,
  max: 180,
  step: 0.5,
  tidy: (degrees) =>
    decimals(
      Math.abs(degrees) > 180 ? MathUtils.euclideanModulo(degrees + 180, 360) - 180 : degrees,
      3,
    ),
};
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
    const { min, max, step } = range;
    this.inputs = [
      { type: "range", min, max, step },
      { type: "number", step },
    ].map((kind) => {
      const input = Object.assign(make("input"), kind);
      input.id = `${id}-${kind.type}`;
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
    if (Number.isFinite(value)) {
      this.current = this.range.tidy(value);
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

  constructor(parent: HTMLElement, changed: () => void) {
    parent.oninput = changed;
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
