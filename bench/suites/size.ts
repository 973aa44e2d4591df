/** What edgelock adds to a Worker. It needs a built package. */
import { gzipSync } from "node:zlib";
import { bundleWorker } from "../../tooling/workerd.js";
import { type Row, row } from "../report.js";

async function gzippedKib(fixture: string): Promise<number> {
  return (
    gzipSync(await bundleWorker(new URL(`../fixtures/${fixture}.ts`, import.meta.url), true)).length / 1024
  );
}

export async function size(): Promise<Row[]> {
  const added = (await gzippedKib("with-lock")) - (await gzippedKib("redis-only"));
  return [row("KiB that `withLock` adds to `@upstash/redis`, minified and gzipped", { edgelock: added })];
}
