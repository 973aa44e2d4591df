/** Joins `worker/console/` into one page, with a content security policy that allows only that page's own code. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { writeGenerated } from "./generated-file.js";

function bundled(file: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [`worker/console/${file}`],
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

const allowing = (source: string): string =>
  `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

const [script, style] = [
  `/*! Includes Preact.\n${readFileSync("node_modules/preact/LICENSE", "utf8")}*/${bundled("main.tsx")}`,
  bundled("styles/index.css"),
];
const page = readFileSync("worker/console/page.html", "utf8")
  .replace("<style></style>", () => `<style>${style}</style>`)
  .replace("<script></script>", () => `<script>${script}</script>`);
const policy = [
  "default-src 'none'",
  `script-src ${allowing(script)}`,
  `style-src ${allowing(style)}`,
  "connect-src 'self'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

writeGenerated("worker/console.generated.ts", "worker/console/", [
  `export const CONSOLE_PAGE = ${JSON.stringify(page)};`,
  `export const CONSOLE_POLICY = ${JSON.stringify(policy.join("; "))};`,
]);
