/** A `redis-server` on a loopback port, which can be frozen, killed and started again. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@redis/client";
import { freePort } from "./free-port.js";
import { untilListening } from "./redis-server.js";

export interface RedisNode {
  port: number;
  address: string;
  url: string;
  /** Sends one command on a connection of its own. */
  command(...command: (string | number)[]): Promise<unknown>;
  /** A frozen server keeps its connections open, and reads what they were sent once it is thawed. */
  freeze(): void;
  thaw(): void;
  kill(): Promise<void>;
  /** Starts it again, on the same port and with the same files. */
  start(): Promise<void>;
  close(): Promise<void>;
}

export async function startRedisNode(extraArguments: string[] = []): Promise<RedisNode> {
  const directory = await mkdtemp(join(tmpdir(), "edgelock-"));
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const url = `redis://${address}`;
  // A sentinel needs a file, in which it keeps its state.
  const file = join(directory, "redis.conf");
  await writeFile(file, `bind 127.0.0.1\nport ${port}\ndir "${directory}"\nsave ""\n`);
  let server: ChildProcess;
  const killNow = (): boolean => server.kill("SIGKILL");

  async function start(): Promise<void> {
    const started = spawn("redis-server", [file, ...extraArguments], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    server = started;
    await once(started, "spawn");
    process.once("exit", killNow);
    await untilListening(started.stdout);
  }

  async function kill(): Promise<void> {
    process.off("exit", killNow);
    if (killNow()) await once(server, "exit");
  }

  async function command(...fields: (string | number)[]): Promise<unknown> {
    const client = createClient({ url, RESP: 2, socket: { reconnectStrategy: false } });
    // A broken connection also fails its command, which is where it is reported.
    await client.on("error", () => {}).connect();
    return client.sendCommand(fields.map(String)).finally(() => client.destroy());
  }

  await start();
  return {
    port,
    address,
    url,
    command,
    freeze: () => void server.kill("SIGSTOP"),
    thaw: () => void server.kill("SIGCONT"),
    kill,
    start,
    async close() {
      await kill();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
