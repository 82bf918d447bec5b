// A Colyseus room that relays bodies as its manual teaches: a message from each player changes
// their part of the room's state, and each patch of the state is encoded once and sent to all.
import { Room, Server } from "@colyseus/core";
import { Encoder, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

Encoder.BUFFER_SIZE = 1024 * 1024;

const Body = schema({ sentAt: "float64", numbers: ["float32"] });
const State = schema({ bodies: { map: Body } });

class Crowd extends Room {
  state = new State();
  patchRate = 1000 / 30;

  onCreate() {
    // Bytes, since they are cheaper to take in than MessagePack.
    this.onMessageBytes("pose", (client, bytes) => {
      const pose = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
      const body = this.state.bodies.get(client.sessionId);
      const { numbers } = body;
      body.sentAt = pose.getFloat64(0, true);
      for (let at = 8; at < pose.byteLength; at += 4) {
        numbers[at / 4 - 2] = pose.getFloat32(at, true);
      }
    });
  }

  onJoin(client) {
    this.state.bodies.set(client.sessionId, new Body({ sentAt: 0, numbers: [] }));
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("crowd", Crowd);
await server.listen(0, "127.0.0.1");
console.log(transport.server.address().port);
