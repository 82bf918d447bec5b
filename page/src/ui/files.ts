// Saving a file from the page, and picking one for it.

import type { Files } from "../hud/key_keeper";
import { make } from "./dom";

const PICKED_SIZE_MAX = 4096;

export function download(name: string, url: string): void {
  Object.assign(make("a"), { href: url, download: name }).click();
}

export const BROWSER_FILES: Files = {
  save: (name, text) => download(name, `data:application/octet-stream,${encodeURIComponent(text)}`),
  pick: () =>
    new Promise((resolve) => {
      const input = Object.assign(make("input"), { type: "file" });
      input.onchange = () => resolve(input.files?.[0]?.slice(0, PICKED_SIZE_MAX).text());
      input.click();
    }),
};
