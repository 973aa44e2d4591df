/** `npm run check:docs`: type-checks every TypeScript block in the docs against the built package, and their links. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// Inside the project, so that "edgelock" resolves through its own `exports`.
const BLOCKS = "scripts/docs-context/blocks";

const pages = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((file) => `docs/${file}`)].filter(
  (path) => path.endsWith(".md"),
);

const anchorsOf = (page: string): string[] =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function checkLinks(page: string, text: string): void {
  for (const [link, path, anchor] of text.matchAll(/\]\((?!https:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    if (existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))) continue;
    console.error(`${page} has a broken link: ${link}`);
    process.exitCode = 1;
  }
}

mkdirSync(BLOCKS, { recursive: true });
let blocks = 0;
for (const page of pages) {
  const text = readFileSync(page, "utf8");
  checkLinks(page, text);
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
