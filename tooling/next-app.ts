import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { freePort } from "./free-port.js";

const NEXT = "node_modules/next/dist/bin/next";

/** Builds `examples/next`, which must be installed, and serves it on loopback. */
export async function startNextApp(
  variables: Record<string, string>,
): Promise<{ url: string; staticPages: string[]; close(): Promise<unknown> }> {
  const env = { ...process.env, ...variables, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const options = { cwd: "examples/next", env };
  await promisify(execFile)(process.execPath, [NEXT, "build"], options).catch((error) => {
    throw new Error(`next build failed:\n${error.stdout}${error.stderr}`);
  });

  const manifest = JSON.parse(await readFile("examples/next/.next/prerender-manifest.json", "utf8"));

  const port = await freePort();
  const server = spawn(process.execPath, [NEXT, "start", "--hostname=127.0.0.1", `--port=${port}`], {
    ...options,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  await new Promise((resolve, reject) => {
    server.stdout.on("data", (text) => String(text).includes("Ready") && resolve(undefined));
    exited.then(() => reject(new Error("next start ended before it was ready.")), reject);
  });
  return {
    url: `http://127.0.0.1:${port}`,
    staticPages: Object.keys(manifest.routes),
    close() {
      server.kill("SIGKILL");
      return exited;
    },
  };
}
