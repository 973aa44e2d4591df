/** The last step of `npm run lint`: prints the lines of hand-written source in each folder, so that growth is seen. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";

const files = ["src", "worker", "lua"]
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: "utf8" }).map((file) => join(root, file)))
  .filter((file) => statSync(file).isFile() && !file.includes(".generated."));

const linesByFolder = new Map<string, number>();
for (const file of files) {
  const folder = file.split(sep).slice(0, -1).slice(0, 2).join("/");
  const lines = readFileSync(file, "utf8").split("\n").length - 1;
  linesByFolder.set(folder, (linesByFolder.get(folder) ?? 0) + lines);
}

const total = [...linesByFolder.values()].reduce((sum, lines) => sum + lines, 0);
const rows = [...linesByFolder].sort(([a], [b]) => a.localeCompare(b));
for (const [folder, lines] of [...rows, ["in all", total]])
  console.log(`${String(lines).padStart(6)}  ${folder}`);
