/** Fails if an import goes up the table of layers in docs/architecture.md, or if a source file is in no layer. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const [table = ""] = /^\| Layer .*?\n\n/ms.exec(readFileSync("docs/architecture.md", "utf8")) ?? [];
const layers = table
  .split("\n")
  .map((row) => [...(row.split("|")[1] ?? "").matchAll(/`(.+?)`/g)].map(([, path = ""]) => path));

const depthOf = (file: string): number =>
  layers.findIndex((paths) => paths.some((path) => file.startsWith(path)));

function problemsIn(file: string): string[] {
  if (depthOf(file) < 0) return [`${file} is in no layer.`];
  return [...readFileSync(file, "utf8").matchAll(/(?:from|import) \(?"(\.[^"]*)\.js"/g)]
    .map(([, path = ""]) => posix.join(posix.dirname(file), `${path}.ts`))
    .filter((imported) => depthOf(imported) < depthOf(file))
    .map((imported) => `${file} imports ${imported}, which is in no layer below it.`);
}

const problems = ["src"]
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" }).map((file) => `${root}/${file}`),
  )
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".d.ts"))
  .flatMap(problemsIn);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
