// A real gatherd on loopback, with the game that `gatherd --new` makes.
import assert from "node:assert/strict";
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Client, connect, makeKey, type Options } from "gatherd-client";

/** Only a failure waits this long. */
export const PATIENCE = { timeout: 60_000 };

export const run = promisify(execFile);
export const program = (name: string) => join(process.env.GATHER_BIN ?? "", name);

export async function until<T>(look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE.timeout; Date.now() < deadline;) {
    const found = await look();
    if (found) {
      return found;
    }
    await sleep(20);
  }
  assert.fail(`gave up waiting for ${look.toString()}`);
}

export class Server {
  ports = { port: 0, webPort: 0 };
  #process: ChildProcess | undefined;
  readonly #clients: Client[] = [];

  private constructor(
    readonly folder: string,
    private readonly settings: string[],
  ) {}

  static async create(t: TestContext, ...settings: string[]): Promise<Server> {
    const server = new Server(await mkdtemp(join(tmpdir(), "gatherd-")), settings);
    t.after(async () => {
      await Promise.all(server.#clients.map((client) => client.close()));
      await server.stop();
      await rm(server.folder, { recursive: true });
    });
    await run(program("gatherd"), ["--new", join(server.folder, "game")]);
    await server.start();
    return server;
  }

  get url(): string {
    return `ws://127.0.0.1:${this.ports.webPort}`;
  }

  async start(): Promise<void> {
    const settings = ["GameServer:uPort=0", `Web:uPort=${this.ports.webPort}`, ...this.settings];
    const options = [
      "--data-dir",
      "data",
      "--content",
      "game",
      ...settings.flatMap((one) => ["--set", one]),
    ];
    this.#process = spawn(program("gatherd"), options, { cwd: this.folder, stdio: "ignore" });
    this.ports = (await until(() => this.ask("/Status").catch(() => null))) as typeof this.ports;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.#process?.kill(signal)) {
      await once(this.#process, "exit");
    }
  }

  async ask(...words: string[]): Promise<unknown> {
    const options = ["--data-dir", join(this.folder, "data"), "--json"];
    return JSON.parse((await run(program("gatherctl"), [...options, ...words])).stdout);
  }

  async join(name: string, options: Partial<Options> = { key: makeKey() }): Promise<Client> {
    const client = await connect(this.url, { name, ...options });
    this.#clients.push(client);
    return client;
  }
}
