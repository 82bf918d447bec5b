// Where an export goes: into the server's assets with a maker's key, and else to the browser.

import { addressOf } from "../assets/listing";
import { download } from "../ui/files";

const DOWNLOAD_KEPT_MS = 60_000;

/** It rejects with a sentence that says why not. */
export async function upload(path: string, file: BufferSource, key: string): Promise<void> {
  const headers = { Authorization: `Bearer ${encodeURIComponent(key)}` };
  const response = await fetch(addressOf(path), { method: "PUT", headers, body: file }).catch(
    () => {
      throw new Error("The server did not answer, or hung up on a wrong key.");
    },
  );
  if (!response.ok) {
    const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(isOurs ? await response.text() : `A proxy answered ${response.status}.`);
  }
}

export function downloadAs(path: string, file: BufferSource): void {
  const url = URL.createObjectURL(new Blob([file]));
  download(path.slice(path.lastIndexOf("/") + 1), url);
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_KEPT_MS);
}
