import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildPreviousRelease } from "../../tooling/previous-release.js";
import { bundleWorker } from "../../tooling/workerd.js";

const here = (file: string): URL => new URL(file, import.meta.url);

/** The calls of `Locks`, on the previous release. */
async function bundlePrevious(): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), "edgelock-"));
  const entry = join(directory, "previous.js");
  const source = [
    `import { createLocks } from ${JSON.stringify(join(buildPreviousRelease(), "dist/workerd.js"))};`,
    `import { LOCKS } from ${JSON.stringify(fileURLToPath(here("calls/locks.ts")))};`,
    `import { workerFor } from ${JSON.stringify(fileURLToPath(here("serve.ts")))};`,
    "export default workerFor(LOCKS, createLocks);",
  ];
  await writeFile(entry, source.join("\n"));
  return bundleWorker(pathToFileURL(entry)).finally(() => rm(directory, { recursive: true }));
}

export const bundleAll = async (): Promise<Record<string, string>> => ({
  sdk: await bundleWorker(here("workers/sdk.ts")),
  api: await bundleWorker(here("workers/api.ts")),
  previous: await bundlePrevious(),
});
