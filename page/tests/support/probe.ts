// Looks into the page's scene. `installProbe` runs in the browser, so it may import only types.

import type { InstancedMesh, Matrix4, Object3D } from "three";
import type { Body } from "../../src/avatars/bodies";
import type { Place } from "../../src/game/surroundings";
import type {} from "../../src/main";

export interface Probe {
  /** Where each copy in the pools of this name is drawn. */
  drawn(name: string): Matrix4[];
  /** How many of those stand within a distance of a place. */
  drawnNear(name: string, place: Place, withinM: number): number;
  body(name: string): Body | undefined;
  /** Of one of our figure's bones. */
  bone(name: string, bone: number): Matrix4 | undefined;
  pixelOf(place: Place): [number, number];
  frames(count: number): Promise<void>;
  /** Paints the next frame, and gives its draw calls. Software is too slow to paint the others. */
  paint(): Promise<number>;
  /** Paints a frame at once, and gives the colour in which a place is seen. */
  colourAt(place: Place): string;
}

declare global {
  const app: Window["app"];
  const probe: Probe;
}

/** The world is drawn at `resolution` times the page's size. */
export function installProbe(resolution: number): void {
  const matrix = () => app.stage.scene.matrix.clone();
  const vector = () => app.stage.scene.position.clone();
  let painted: ((drawCalls: number) => void) | undefined;
  const made: Probe = {
    colourAt(place) {
      const { renderer, scene, camera, canvas } = app.stage;
      const gl = renderer.getContext();
      const [x, y] = made.pixelOf(place);
      const colour = new Uint8Array(4);
      painted = () => undefined;
      renderer.render(scene, camera);
      const [column, row] = [x * resolution, (canvas.clientHeight - y) * resolution];
      gl.readPixels(column, row, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, colour);
      return colour.join();
    },
    paint: () => new Promise((resolve) => (painted = resolve)),
    drawn(name) {
      const found: Matrix4[] = [];
      app.stage.scene.traverseVisible((object: Object3D) => {
        const mesh =
          object.name === name ? (object.children[0] as InstancedMesh | undefined) : undefined;
        for (let index = 0; mesh && index < mesh.count; index++) {
          found.push(matrix().fromArray(mesh.instanceMatrix.array, index * 16));
        }
      });
      return found;
    },
    drawnNear: (name, place, withinM) =>
      made.drawn(name).filter(
        (at) =>
          vector()
            .setFromMatrixPosition(at)
            .distanceTo(vector().set(...place)) < withinM,
      ).length,
    body: (name) => app.bodies.all.find((body) => body.name === name),
    bone(name, bone) {
      const body = made.body(name);
      return body && matrix().fromArray(body.actor.bones, bone * 16);
    },
    pixelOf(place) {
      const { x, y } = vector()
        .set(...place)
        .project(app.stage.camera);
      const { clientWidth, clientHeight } = app.stage.canvas;
      return [((x + 1) / 2) * clientWidth, ((1 - y) / 2) * clientHeight];
    },
    async frames(count) {
      for (let frame = 0; frame < count; frame++) {
        await new Promise(requestAnimationFrame);
      }
    },
  };
  Object.assign(window, { probe: made });
  const start = (value: Window["app"]) => {
    Object.defineProperty(window, "app", { value });
    const { renderer } = value.stage;
    renderer.setPixelRatio(resolution);
    const render = renderer.render.bind(renderer);
    renderer.render = (scene, camera) => {
      if (painted) {
        render(scene, camera);
        painted(renderer.info.render.calls);
        painted = undefined;
      }
    };
  };
  Object.defineProperty(window, "app", { set: start, configurable: true });
}
