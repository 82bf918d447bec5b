// The core's link to a server: a WebSocket, each of whose messages is a channel's number and then
// a packet. It knows nothing of what the packets hold.
import { Socket } from "#socket";
import type { Core } from "./core.js";

const RELIABLE = 0;
const UNRELIABLE = 1;
const CLOSE_NORMAL = 1000;
const CLOSE_CODE_BASE = 4000;

// With more than this unsent, a pose would be stale when it left, so it is dropped.
const UNRELIABLE_BACKLOG_MAX = 2048;

// Under the core's own limit, whose message speaks of UDP.
const CONNECT_TIMEOUT_MS = 5500;

export class Link {
  #socket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #reports: ((client: number) => void)[] = [];

  /** `wake` polls the core, which then takes what has happened. */
  constructor(
    private readonly core: Core,
    private readonly wake: () => void,
  ) {}

  imports() {
    return {
      link_now_us: () => BigInt(Math.floor(performance.now() * 1000)),
      link_connect: (_context: number, address: number) => this.#connect(this.core.text(address)),
      link_disconnect: () => this.#socket?.close(CLOSE_NORMAL),
      link_drop: () => this.#drop(),
      link_backlog: () => this.#socket?.bufferedAmount ?? 0,
      link_send: (_context: number, route: number, at: number, size: number) => {
        this.#send(route, this.core.bytes(at, size));
        return 1;
      },
      link_service: (_context: number, client: number) => {
        for (const report of this.#reports.splice(0)) {
          report(client);
        }
      },
    };
  }

  #connect(url: string): void {
    this.#drop();
    const { core } = this;
    let socket: WebSocket;
    try {
      socket = new Socket(url, "gather");
    } catch (error) {
      // As for a ws:// address on a page that came by https.
      const text = `${url} cannot be used: ${String(error)}`;
      this.#reports.push((client) =>
        core.exports.client_link_failed(client, core.lendText("address"), core.lendText(text)),
      );
      return;
    }
    this.#socket = socket;
    const report = (what: (client: number) => void) => {
      if (this.#socket === socket) {
        this.#reports.push(what);
        this.wake();
      }
    };
    const unreachable = (client: number) => {
      const text = `No server answered at ${url}. Check the address, that gatherd has a Web:uPort, and that its Web:sOrigins admits this page.`;
      core.exports.client_link_failed(client, core.lendText("unreachable"), core.lendText(text));
    };
    this.#timer = setTimeout(() => report(unreachable), CONNECT_TIMEOUT_MS);

    let wasOpen = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      wasOpen = true;
      report((client) => {
        clearTimeout(this.#timer);
        core.exports.client_link_connected(client);
      });
    };
    socket.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data instanceof ArrayBuffer ? data : new ArrayBuffer(0));
      const [channel, packet] = [bytes[0], bytes.subarray(1)];
      if (channel === RELIABLE || channel === UNRELIABLE) {
        report((client) =>
          core.exports.client_link_received(client, channel, core.lend(packet), packet.length),
        );
      }
    };
    socket.onerror = () => undefined; // a close follows, and Node throws an error that nobody hears
    socket.onclose = ({ code }) => {
      const reason = Math.max(code - CLOSE_CODE_BASE, 0);
      report(wasOpen ? (client) => core.exports.client_link_closed(client, reason) : unreachable);
    };
  }

  #send(channel: number, packet: Uint8Array): void {
    const socket = this.#socket;
    if (
      socket?.readyState === Socket.OPEN &&
      (channel === RELIABLE || socket.bufferedAmount <= UNRELIABLE_BACKLOG_MAX)
    ) {
      const message = new Uint8Array(1 + packet.length);
      message[0] = channel;
      message.set(packet, 1);
      socket.send(message);
    }
  }

  #drop(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#reports = [];
    clearTimeout(this.#timer);
    socket?.close(CLOSE_NORMAL);
  }
}
