// Starts the real programs on loopback, and ends them afterwards.

import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const BIN = resolve(process.env.GATHER_BIN ?? "../build/bin");

/** Only a failure waits this long. No test judges speed. */
export const PATIENCE_MS = 60_000;

export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const found = await look();
    if (found) {
      return found;
    }
    await sleep(25);
  }
  assert.fail(`gave up waiting for ${what}`);
}

export class Program {
  readonly lines: string[] = [];
  errors = "";
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<unknown>;

  constructor(name: string, words: string[], home: string) {
    this.child = spawn(resolve(BIN, name), words, {
      env: { ...process.env, XDG_STATE_HOME: home },
    });
    this.ended = once(this.child, "exit");
    createInterface(this.child.stdout).on("line", (line) => this.lines.push(line));
    this.child.stderr.on("data", (text: Buffer) => (this.errors += text.toString()));
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  write(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    this.child.kill(signal);
    await this.ended;
  }
}

/** A PostgreSQL for worlds to share. */
export class Database {
  private readonly folder = join(tmpdir(), `gatherd-pg-${randomUUID().slice(0, 8)}`);
  readonly setting = `Storage:sDatabase=host=${this.folder} user=gatherd dbname=postgres`;
  private program?: Program;

  async start(): Promise<void> {
    const script = resolve("../scripts/private-postgres");
    const program = (this.program = new Program(script, [this.folder, "fsync=off"], this.folder));
    await until("PostgreSQL", () => {
      assert.ok(program.running, program.errors);
      return program.errors.includes("ready to accept connections");
    });
  }

  async close(): Promise<void> {
    await this.program?.stop("SIGINT");
    rmSync(this.folder, { recursive: true });
  }
}

type Message = Record<string, unknown>;

/** A `gatherbot repl`. */
export class Bot {
  id = 0;

  constructor(readonly program: Program) {}

  send(type: string, fields: Message = {}): void {
    this.program.write(JSON.stringify({ type, ...fields }));
  }

  heard(type: string, fields: Message = {}): Message[] {
    const wanted = Object.entries({ type, ...fields });
    return this.program.lines
      .map((line) => JSON.parse(line) as Message)
      .filter((message) => wanted.every(([name, value]) => message[name] === value));
  }

  expect(type: string, fields: Message = {}): Promise<Message> {
    return until(`${type} ${JSON.stringify(fields)}`, () => this.heard(type, fields).at(-1));
  }

  /** Repeats a request as a headset would, while `action` runs. */
  async streaming(type: string, fields: Message, action: () => Promise<unknown>): Promise<void> {
    const timer = setInterval(() => this.send(type, fields), 40);
    await action().finally(() => clearInterval(timer));
  }
}

/** One server, and the programs that join it. */
export class Venue {
  readonly folder = mkdtempSync(join(tmpdir(), "gatherd-page-"));
  server?: Program;
  private ports = { port: 0, webPort: 0 };
  private readonly programs: Program[] = [];

  start(name: string, ...words: string[]): Program {
    const program = new Program(name, words, this.folder);
    this.programs.push(program);
    return program;
  }

  /** A second call starts it again, on the same ports and with the same data. */
  async startServer(...words: string[]): Promise<void> {
    const port = `GameServer:uPort=${this.ports.port}`;
    const server = this.start(
      "gatherd",
      "--data-dir",
      join(this.folder, "data"),
      "--set",
      port,
      "--set",
      `Web:uPort=${this.ports.webPort}`,
      ...words,
    );
    this.server = server;
    this.ports = await until("the server", () => {
      assert.ok(server.running, server.errors);
      return this.ask<Venue["ports"]>("/Status").catch(() => undefined);
    });
  }

  async ask<T = Message>(...words: (string | number)[]): Promise<T> {
    const all = ["--data-dir", join(this.folder, "data"), "--json", ...words.map(String)];
    return JSON.parse((await promisify(execFile)(join(BIN, "gatherctl"), all)).stdout) as T;
  }

  get link(): string {
    return `http://127.0.0.1:${this.ports.webPort}/`;
  }

  async join(name: string, ...words: string[]): Promise<Bot> {
    const key = words.includes("--key")
      ? []
      : ["--key", join(this.folder, `${name.replaceAll("/", "")}.key`)];
    const bot = new Bot(
      this.start("gatherbot", "repl", ...this.joining(), "--name", name, ...key, ...words),
    );
    bot.id = (await bot.expect("welcome")).playerId as number;
    await bot.expect("synced");
    return bot;
  }

  startBots(count: number, scenario: string, ...words: string[]): Program {
    const load = ["--bots", String(count), "--scenario", scenario, "--seconds", "600", "--quiet"];
    return this.start("gatherbot", "load", ...this.joining(), ...load, ...words);
  }

  async close(): Promise<void> {
    for (const program of this.programs.reverse()) {
      await program.stop();
    }
    rmSync(this.folder, { recursive: true });
  }

  private joining(): string[] {
    return ["--server", `127.0.0.1:${this.ports.port}`];
  }
}
