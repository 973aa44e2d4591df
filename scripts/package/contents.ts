/** What the installed package holds, and what each import path loads of it. */
import { deepEqual, ok } from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { brokenLinksIn } from "../links.js";

const STRAY = /^dist\/worker\/console\/|(^|\/)(node_modules|\.next|\.env|\.dev\.vars)|\.tgz$/;

export function checkFiles(project: string): void {
  const root = join(project, "node_modules/edgelock");
  const files = readdirSync(root, { recursive: true, encoding: "utf8" });
  ok(files.includes("CHANGELOG.md"), "The package has no changelog.");
  const pages = files.filter((file) => file.endsWith(".md"));
  deepEqual(
    pages.flatMap((page) => brokenLinksIn(join(root, page))),
    [],
  );

  const isStale = (file: string): boolean =>
    /^dist\/(?!cjs\/vendor\/).*\.js$/.test(file) &&
    !existsSync(file.replace(/^dist(?:\/cjs)?(.*)js$/, ".$1ts"));
  deepEqual(
    files.filter((file) => STRAY.test(file) || isStale(file)),
    [],
  );
  console.log(`The links on its ${pages.length} pages work from node_modules, and it holds no stray file.`);
}

export function checkWorkerIsApart(project: string): void {
  const paths = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).exports);
  const { metafile } = buildSync({
    absWorkingDir: project,
    entryPoints: paths.filter((path) => path !== "./worker").map((path) => `edgelock${path.slice(1)}`),
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@opentelemetry/api"],
    outdir: "unwritten",
    write: false,
    metafile: true,
  });
  deepEqual(
    Object.keys(metafile.inputs).filter((file) => /dist\/worker\/|zod/.test(file)),
    [],
  );
  console.log("No other import path loads the Worker or zod.");
}
