import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Miniflare, type WorkerOptions } from "miniflare";

/** The date that the README asks for. The deployed Worker and Getting started run a recent one. */
export const OLDEST_COMPATIBILITY_DATE = "2024-11-11";

/** Bundles as wrangler does, so `edgelock` resolves to the built package's `workerd` entry point. */
export async function bundleWorker(entry: URL, minify = false): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(entry)],
    bundle: true,
    write: false,
    minify,
    format: "esm",
    target: "es2022",
    // Without the project's `paths`, which lead to the source.
    tsconfigRaw: {},
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:workers", "node:async_hooks"],
  });
  return outputFiles.map((file) => file.text).join("");
}

export type WorkerSettings = Partial<
  Pick<
    WorkerOptions,
    "bindings" | "serviceBindings" | "durableObjects" | "d1Databases" | "compatibilityFlags"
  >
>;

export interface RunningWorker {
  url: string;
  miniflare: Miniflare;
  /** Restarts workerd on the same port, as a deploy would. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** Runs a Worker in real workerd on a free loopback port. */
export async function startWorker(entry: URL, settings: WorkerSettings): Promise<RunningWorker> {
  const options = {
    modules: [{ type: "ESModule" as const, path: "worker.js", contents: await bundleWorker(entry) }],
    compatibilityDate: OLDEST_COMPATIBILITY_DATE,
    compatibilityFlags: ["nodejs_als"],
    host: "127.0.0.1",
    cf: false,
    ...settings,
  };
  const miniflare = new Miniflare({ ...options, port: 0 });
  const { origin, port } = await miniflare.ready;
  return {
    url: origin,
    miniflare,
    restart: () => miniflare.setOptions({ ...options, port: Number(port) }),
    close: () => miniflare.dispose(),
  };
}
