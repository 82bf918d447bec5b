// The WebSocket to gatherview, which opens again by itself. It has at most one update on its way,
// so a slow tab falls behind by one frame and no more.

import { type Body, readFrame } from "./frame";
import type { Command, Update } from "./messages";

const RETRY_MS = 1000;
const HEADER_SIZE = 4;

export interface Listener {
  linked(): void;
  unlinked(why: string): void;
  updated(update: Update, bodies: Body[]): void;
}

export class Link {
  private socket?: WebSocket;
  private waiting = false;

  open(listener: Listener): void {
    const socket = new WebSocket(`ws://${location.host}/`);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.waiting = false;
      listener.linked();
      this.ask();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.waiting = false;
      const size = new DataView(data).getUint32(0, true);
      const text = new TextDecoder().decode(new Uint8Array(data, HEADER_SIZE, size));
      listener.updated(JSON.parse(text) as Update, readFrame(data, HEADER_SIZE + size));
    };
    socket.onclose = ({ reason }) => {
      listener.unlinked(reason || "gatherview is not answering.");
      setTimeout(() => this.open(listener), RETRY_MS);
    };
  }

  readonly send = (command: Command): void => {
    if (this.socket?.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify(command));
    }
  };

  ask(): void {
    if (!this.waiting) {
      this.waiting = true;
      this.send({ type: "update" });
    }
  }
}
