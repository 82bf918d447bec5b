// Starts the page. Adding ?plain to its address does without shadows and smoothing.

import { App } from "./app";
import { Stage } from "./stage/stage";
import { find } from "./ui/dom";

declare global {
  interface Window {
    /** For the browser's console, and for the tests. */
    gatherview: App;
  }
}

function makeStage(): Stage | undefined {
  try {
    return new Stage(
      find("world", HTMLCanvasElement),
      new URLSearchParams(location.search).has("plain"),
    );
  } catch (error) {
    find("banner-title").textContent = "This browser cannot draw the world";
    find("banner-detail").textContent = `It needs WebGL 2. ${String(error)}`;
    return undefined;
  }
}

const stage = makeStage();
if (stage) {
  window.gatherview = new App(stage);
}
