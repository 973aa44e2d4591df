import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const LAYERS =
  "| Layer | Job |\n| --- | --- |\n| `worker/` | serves |\n| `src/high/` | asks |\n| `src/low/` | answers |\n\n";
const COMMAND = [resolve("node_modules/tsx/dist/cli.mjs"), resolve("scripts/check-layers.ts")];

/** Runs the check in a project that has only these files. */
function check(files) {
  const cwd = mkdtempSync(join(tmpdir(), "edgelock-layers-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [path, text] of Object.entries({
    "docs/architecture.md": LAYERS,
    "worker/app.ts": "",
    ...files,
  })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  return spawnSync(process.execPath, COMMAND, { cwd, encoding: "utf8" });
}

test("two ways down to one file are no cycle, and nor is an import in a comment", () => {
  const files = {
    "src/high/a.ts": 'import "./b.js"; import "../low/c.js";',
    "src/high/b.ts": 'import "../low/c.js";',
    "src/low/c.ts": '// import { a } from "../high/a.js";',
  };
  expect(check(files)).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  {
    fault: "a cycle through a type, a .tsx file and a re-export",
    files: {
      "src/low/a.ts": 'import type { B } from "./b.js";',
      "src/low/b.tsx": 'export * from "./c.js";',
      "src/low/c.ts": 'await import("./a.js");',
    },
    message: "src/low/a.ts -> src/low/b.tsx -> src/low/c.ts -> src/low/a.ts",
  },
  {
    fault: "an import from a higher layer",
    files: { "src/high/a.ts": "", "src/low/b.ts": 'import { a } from "../high/a.js";' },
    message: "src/low/b.ts imports src/high/a.ts",
  },
  {
    fault: "an import of the Worker by the SDK",
    files: { "src/high/a.ts": 'import "../../worker/app.js";' },
    message: "src/high/a.ts imports worker/app.ts",
  },
  { fault: "a file in no layer", files: { "src/loose.ts": "" }, message: "src/loose.ts is in no layer" },
])("$fault fails the check", ({ files, message }) => {
  expect(check(files)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
