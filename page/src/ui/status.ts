// Where the player is, which switches are on, and the state of the connection.

import type { Known } from "../bridge/known";
import type { Send, Session } from "../bridge/messages";
import { capitalised, find, setText } from "./dom";

const FIGURES_INTERVAL_MS = 500;

export class Status {
  private frames = 0;
  private countedSinceMs = performance.now();

  constructor(send: Send) {
    find("rejoin").onclick = () => send({ type: "rejoin" });
    find("drawn").onclick = () => send({ type: "toggleDrawn" });
    find("tracking").onclick = () => send({ type: "toggleTracking" });
  }

  show(session: Session): void {
    const { state, parting, server, serverName, space, legacy, trackingShown, drawn } = session;
    document.title = serverName ? `${serverName} · gatherview` : "gatherview";
    setText(find("place"), space?.name || serverName || server);
    setText(find("mode"), legacy ? "Legacy hand poses" : "Full bodies");
    find("mode").classList.toggle("unusual", legacy);
    setText(find("tracking-label"), trackingShown ? "Tracking shown" : "Tracking hidden");
    find("tracking").classList.toggle("unusual", !trackingShown);
    setText(find("drawn-label"), drawn ? "Drawn" : "Sheathed");
    find("drawn").classList.toggle("unusual", drawn);
    if (state === "playing") {
      find("banner").hidden = true;
    } else if (state === "closed") {
      this.showBanner("Disconnected", parting, true);
    } else {
      this.showBanner(parting ? "Reconnecting…" : `Joining ${server}…`, parting);
    }
  }

  showBanner(title: string, detail: string, offerRejoin = false): void {
    setText(find("banner-title"), title);
    setText(find("banner-detail"), capitalised(detail));
    find("rejoin").hidden = !offerRejoin;
    find("banner").hidden = false;
  }

  /** Call it for every frame drawn. */
  count(known: Known, resources: number, drawCalls: number): void {
    const elapsedMs = performance.now() - this.countedSinceMs;
    this.frames++;
    if (elapsedMs >= FIGURES_INTERVAL_MS) {
      const figures = [
        `${known.names.size.toLocaleString("en")} in view`,
        `${resources.toLocaleString("en")} resources`,
        `${drawCalls} draw calls`,
      ];
      setText(find("figures"), figures.join(" · "));
      setText(find("frame-rate"), ` · ${Math.round((this.frames * 1000) / elapsedMs)} fps`);
      this.frames = 0;
      this.countedSinceMs += elapsedMs;
    }
  }
}
