// Starts the page. docs/page.md lists what its address can say.

import { loadRig } from "gatherd-client/rig";
import { App } from "./app";
import { Stage } from "./stage/stage";
import { find } from "./ui/dom";

declare global {
  interface Window {
    /** For the browser's console, and for the tests. */
    app: App;
  }
}

// What follows the # is not sent to any server, so it suits an invite or a ticket.
const link = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
history.replaceState(null, "", location.pathname + location.search);
// A browser does not load a page again for a link that differs only after the #.
addEventListener("hashchange", () => location.reload());
const loading = find("loading");

try {
  const stage = new Stage(find("world", HTMLCanvasElement), link.has("plain"));
  const app = (window.app = new App(stage, await loadRig()));
  app.hud.menu.extras.push({
    label: "Plain graphics",
    pressed: link.has("plain"),
    run: () => (location.search = link.has("plain") ? "" : "plain"),
  });
  app.fitting.makerKey = link.get("maker") ?? "";
  app.hud.entrance.start(link);
  loading.remove();
} catch (error) {
  loading.textContent = `This browser cannot show the world, which needs WebGL 2 and WebAssembly. ${String(error)}`;
}
