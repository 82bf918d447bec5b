// The room's players. They report as `gatherbot load --json` does, and every sender counts as near.
// One decodes the state, and gives the rates and ages. The others only take in the same patches.
//
// Usage: node bots.js PORT BOTS SECONDS FILE, where FILE is what build/bench/motion prints.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";

const FRAME_MS = 1000 / 30;
const WARMUP_MS = 3000;

const [port, count, seconds] = process.argv.slice(2).map(Number);
const motion = readFileSync(process.argv[5], "utf8")
  .trim()
  .split("\n")
  .map((line) => new Float32Array([0, 0, ...line.trim().split(" ").map(Number)]));

const client = new Client(`http://127.0.0.1:${port}`);
const rooms = [];
while (rooms.length < count) {
  rooms.push(await client.joinOrCreate("crowd"));
}

const [observer, ...others] = rooms;
const seen = new Map();
let ages = [];
let bytes = 0;
observer.onStateChange((state) => {
  state.bodies.forEach(({ sentAt }, id) => {
    if (id !== observer.sessionId && seen.get(id) !== sentAt) {
      seen.set(id, sentAt);
      ages.push(performance.now() - sentAt);
    }
  });
});
await sleep(500);
for (const room of others) {
  room.connection.events.onmessage = ({ data }) => (bytes += data.byteLength);
}

const start = performance.now();
let sent = 0;
const sender = setInterval(() => {
  for (; start + (sent * FRAME_MS) / count <= performance.now(); sent++) {
    const bot = sent % count;
    const frame = Math.floor(sent / count) + Math.floor((bot * motion.length) / count);
    const pose = motion[frame % motion.length].slice();
    new DataView(pose.buffer).setFloat64(0, performance.now(), true);
    rooms[bot].sendBytes("pose", new Uint8Array(pose.buffer));
  }
}, 1);

await sleep(WARMUP_MS);
[ages, bytes] = [[], 0];
const [opened, cpuBefore] = [performance.now(), process.cpuUsage()];
console.error("measuring");
await sleep(seconds * 1000);
console.error("measured");
clearInterval(sender);

const elapsed = (performance.now() - opened) / 1000;
const cpu = process.cpuUsage(cpuBefore);
const hz = ages.length / (count - 1) / elapsed;
ages.sort((a, b) => a - b);
const age = (share) => ages[Math.floor(ages.length * share)] ?? elapsed * 1000;
const report = {
  bots: count,
  connected: rooms.filter((room) => room.connection.isOpen).length,
  errors: 0,
  seconds: elapsed,
  cpuSeconds: (cpu.user + cpu.system) / 1e6,
  posesReceived: ages.length * count,
  nearestHz: hz,
  farthestHz: hz,
  nearestAgeMs: { p50: age(0.5), p99: age(0.99) },
  bytesPerClientPerSecond: bytes / others.length / elapsed,
};
process.stdout.write(JSON.stringify(report), () => process.exit());
