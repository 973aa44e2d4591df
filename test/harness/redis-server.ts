import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@redis/client";
import type { Engine } from "../../src/testing/engine.js";

export interface RunningEngine {
  engine: Engine;
  close(): void | Promise<void>;
}

/** Starts the `redis-server` on PATH, empty and reachable only through a socket file of its own. */
export async function startRedisServer(extraArguments: string[] = []): Promise<RunningEngine> {
  const directory = await mkdtemp(join(tmpdir(), "edgelock-"));
  const path = join(directory, "redis.sock");
  const settings = ["--port", "0", "--unixsocket", path, "--dir", directory, "--save", ""];
  const server = spawn("redis-server", [...settings, ...extraArguments], { stdio: "ignore" });
  await once(server, "spawn").catch((cause) => {
    throw new Error("This needs redis-server on PATH (Debian: apt-get install redis-server).", { cause });
  });
  const kill = (): boolean => server.kill("SIGKILL");
  process.once("exit", kill);

  const reconnectStrategy = (tries: number): number | false => tries < 1000 && 5;
  const client = createClient({ RESP: 2, socket: { path, tls: false, reconnectStrategy } });
  // The first tries fail until the server is listening.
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
