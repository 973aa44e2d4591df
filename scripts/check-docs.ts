/**
 * `npm run check:docs`: type-checks every TypeScript block in the docs against the built package, follows their links,
 * and compares each block that is marked as a copy of an example with that file.
 */
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { staleCopiesIn } from "./copied-examples.js";
import { brokenLinksIn } from "./links.js";

// Inside the project, so that "edgelock" resolves through its own `exports`.
const BLOCKS = "scripts/docs-context/blocks";

const manual = readdirSync("docs", { recursive: true }).map((file) => `docs/${file}`);
const pages = ["README.md", "CHANGELOG.md", ...manual].filter((path) => path.endsWith(".md"));

mkdirSync(BLOCKS, { recursive: true });
let blocks = 0;
for (const page of pages) {
  const text = readFileSync(page, "utf8");
  for (const message of [...brokenLinksIn(page), ...staleCopiesIn(page)]) {
    console.error(message);
    process.exitCode = 1;
  }
  for (const { 1: code, index } of text.matchAll(/^```ts\n(.*?)^```/gms)) {
    // Padded, so that an error names the page's own line.
    const padding = "\n".repeat(text.slice(0, index).split("\n").length);
    writeFileSync(`${BLOCKS}/${basename(page)}.${++blocks}.ts`, padding + code);
  }
}

const { status } = spawnSync("tsc", ["-p", dirname(BLOCKS)], { stdio: "inherit" });
rmSync(BLOCKS, { recursive: true });
console.log(`Checked ${blocks} code blocks on ${pages.length} pages.`);
if (status !== 0) process.exitCode = 1;
