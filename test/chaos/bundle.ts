/** The client's program. It is bundled, since a process that had to compile it would be slow to replace a killed one. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { onePerRecent } from "../../src/util/memo.js";
import { type Plant, TTL_MS } from "./order.js";
import { SOURCE_PLANTS, type SourceEdit } from "./planted.js";

/** No harm here lasts 3 s, so no commit would otherwise outlast a transaction's first lease. */
const SHORTER_FIRST_LEASE: SourceEdit = {
  file: "src/data/begin.ts",
  passage: "SHORT_LEASE_MS = 3000",
  replacement: `SHORT_LEASE_MS = ${TTL_MS}`,
};

const directory = mkdtempSync(join(tmpdir(), "edgelock-chaos-"));
process.once("exit", () => rmSync(directory, { recursive: true }));

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

function edited({ file, passage, replacement }: SourceEdit): [path: string, contents: string] {
  const path = pathOf(`../../${file}`);
  const source = readFileSync(path, "utf8");
  if (!source.includes(passage)) throw new Error(`${file} no longer has the passage "${passage}".`);
  return [path, source.replace(passage, replacement)];
}

async function bundle(name: string, edits: SourceEdit[]): Promise<string> {
  const [outfile, sources] = [join(directory, `${name}.mjs`), new Map(edits.map(edited))];
  function load({ path }: { path: string }) {
    const contents = sources.get(path);
    return contents ? { contents, loader: "ts" as const } : undefined;
  }
  await build({
    entryPoints: [pathOf("client.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    // The TCP clients are CommonJS.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    plugins: [{ name: "edits", setup: (build) => build.onLoad({ filter: /\.ts$/ }, load) }],
  });
  return outfile;
}

const bundled = onePerRecent<Promise<string>>();

export function programFor(plant: Plant | undefined): Promise<string> {
  const edit = plant && SOURCE_PLANTS[plant];
  const name = edit ? plant : "client";
  return bundled(name, () => bundle(name, edit ? [SHORTER_FIRST_LEASE, edit] : [SHORTER_FIRST_LEASE]));
}
