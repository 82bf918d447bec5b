// Node has no WebSocket of its own before version 22.
import { WebSocket } from "ws";

export const Socket = WebSocket as unknown as typeof globalThis.WebSocket;
