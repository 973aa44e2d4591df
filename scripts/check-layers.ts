/** Fails if an import goes up the table of layers in docs/architecture.md or round a cycle, or if a file is in no layer. */
import { readFileSync } from "node:fs";
import { cyclesIn, importGraphOf } from "./import-graph.js";

const [table = ""] = /^\| Layer .*?\n\n/ms.exec(readFileSync("docs/architecture.md", "utf8")) ?? [];
const layers = table
  .split("\n")
  .map((row) => [...(row.split("|")[1] ?? "").matchAll(/`(.+?)`/g)].map(([, path = ""]) => path));

const depthOf = (file: string): number =>
  layers.findIndex((paths) => paths.some((path) => file.startsWith(path)));

function layerProblems(file: string, imports: string[]): string[] {
  if (depthOf(file) < 0) return [`${file} is in no layer.`];
  return imports
    .filter((imported) => depthOf(imported) < depthOf(file))
    .map((imported) => `${file} imports ${imported}, which is in no layer below it.`);
}

const graph = importGraphOf(["src", "worker"]);
const problems = [
  ...[...graph].flatMap(([file, imports]) => layerProblems(file, imports)),
  ...cyclesIn(graph).map((cycle) => `These imports form a cycle: ${cycle.join(" -> ")}`),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
