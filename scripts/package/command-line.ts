import { equal, match } from "node:assert/strict";
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Uses the command line that npm has installed in `project`, against its own `dev` database. */
export async function checkCommandLine(project: string): Promise<void> {
  const program = join(project, "node_modules/.bin/edgelock");
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH };
  const servers: ChildProcess[] = [];

  async function serve(command: string): Promise<{ url: string; token?: string }> {
    const server = spawn(program, [command, "--port=0", "--json"], {
      cwd: project,
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    servers.push(server);
    for await (const line of createInterface(server.stdout)) return JSON.parse(line);
    throw new Error(`edgelock ${command} ended before it served.`);
  }

  function outputOf(...args: string[]): string {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: project, env, encoding: "utf8" });
    equal(status, 0, stdout + stderr);
    return stdout;
  }

  try {
    const { url, token } = await serve("dev");
    Object.assign(env, { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token });
    match(outputOf("--version"), /^\d+\.\d+\.\d+/);
    match(outputOf("doctor"), /^ok +lock/m);
    match(outputOf("run", "deploy", "--", program, "list"), /^deploy +\d+ +write/m);
    match(await (await fetch((await serve("console")).url)).text(), /<title>.*edgelock/);
  } finally {
    for (const server of servers) server.kill();
  }
  console.log(
    "The installed command line serves a database and the console, and runs a command under a lock.",
  );
}
