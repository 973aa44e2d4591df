import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { createClient } from "@redis/client";
import type { Engine } from "../src/testing/engine.js";

export interface RunningEngine {
  engine: Engine;
  close(): void | Promise<void>;
}

/** Reads the server's log and sets no timer, since a test's timers may be simulated. */
export function untilListening(log: Readable): Promise<void> {
  let text = "";
  return new Promise((resolve, reject) => {
    log.on("data", (chunk) => {
      text += chunk;
      if (/ready to accept connections|sentinel id is/i.test(text)) resolve();
    });
    log.on("end", () => reject(new Error(`redis-server ended before it listened:\n${text}`)));
  });
}

/** Starts the `redis-server` on PATH, empty and reachable only through a socket file of its own. */
export async function startRedisServer(extraArguments: string[] = []): Promise<RunningEngine> {
  const directory = await mkdtemp(join(tmpdir(), "edgelock-"));
  const path = join(directory, "redis.sock");
  const settings = ["--port", "0", "--unixsocket", path, "--dir", directory, "--save", ""];
  const server = spawn("redis-server", [...settings, ...extraArguments], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(server, "spawn").catch((cause) => {
    throw new Error("This needs redis-server on PATH (Debian: apt-get install redis-server).", { cause });
  });
  const kill = (): boolean => server.kill("SIGKILL");
  process.once("exit", kill);

  await untilListening(server.stdout);
  const client = createClient({
    RESP: 2,
    socket: { path, tls: false, reconnectStrategy: false },
    // No timeout, whose timer would be counted among a test's own.
    commandOptions: { timeout: 0 },
  });
  // A broken connection also fails its commands, which is where it is reported.
  client.on("error", () => {});
  await client.connect();

  return {
    engine: (command) => client.sendCommand(command),
    async close() {
      process.off("exit", kill);
      client.destroy();
      if (kill()) await once(server, "exit");
      await rm(directory, { recursive: true, force: true });
    },
  };
}
