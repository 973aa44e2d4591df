/** Turns `lua/<group>/*.lua` into `src/redis/scripts/<group>.generated.ts`. */

import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { KEY_LOCKING_FLAG } from "../src/redis/script.js";
import { sha1 } from "../src/testing/engine.js";
import { writeGenerated } from "./generated-file.js";
import { camelCase, typescriptType } from "./lua-arguments.js";
import { codeOf, type Linked, linker } from "./lua-link.js";
import type { Piece } from "./lua-units.js";

const link = linker();
const groups = readdirSync("lua").filter((group) => group !== "include");
const scripts = groups.flatMap((group) =>
  readdirSync(`lua/${group}`)
    .map((file) => basename(file, ".lua"))
    .sort()
    .map((name) => ({ group, name, ...link(`${group}/${name}`) })),
);

/** For each piece, what comes before it and after it in each script that has it. */
const neighbours = new Map<Piece, { before?: Piece; after?: Piece }[]>();
for (const { pieces } of scripts) {
  for (const [at, piece] of pieces.entries()) {
    neighbours.set(piece, [
      ...(neighbours.get(piece) ?? []),
      { before: pieces[at - 1], after: pieces[at + 1] },
    ]);
  }
}
const placesOf = (piece: Piece) => neighbours.get(piece) ?? [];
const isShared = (piece: Piece): boolean => placesOf(piece).length > 1;

/** Joins the pieces that are never apart. */
function runsOf(pieces: Piece[]): Piece[] {
  const runs: Piece[][] = [];
  for (const [at, piece] of pieces.entries()) {
    const previous = pieces[at - 1];
    const continues =
      previous &&
      placesOf(piece).every(({ before }) => before === previous) &&
      placesOf(previous).every(({ after }) => after === piece);
    if (continues) runs.at(-1)?.push(piece);
    else runs.push([piece]);
  }
  return runs.map((run) => ({
    ...(run[0] as Piece),
    name: run.some(isShared) ? (run[0] as Piece).name : "",
    code: codeOf(run),
  }));
}

function scriptExport({ name, declared, pieces }: Linked & { name: string }): string {
  const parts = runsOf(pieces).map((run) => (run.name ? `include.${run.name}` : JSON.stringify(run.code)));
  const script = [
    `  args: ${JSON.stringify(declared.map((each) => camelCase(each.name)))},`,
    `  parts: [${parts.join(", ")}],`,
    `  sha: "${sha1(codeOf(pieces))}",`,
    `  keyLockingSha: "${sha1(KEY_LOCKING_FLAG + codeOf(pieces))}",`,
  ];
  return `export const ${camelCase(name)}: Script<${typescriptType(declared)}> = {\n${script.join("\n")}\n};`;
}

const sharedRuns = scripts.flatMap(({ pieces }) => runsOf(pieces)).filter(({ name }) => name);
const constants = sharedRuns.map(
  ({ name, code }) => `export const ${name}: string = ${JSON.stringify(code)};`,
);
writeGenerated("src/redis/scripts/include.generated.ts", "lua/", [...new Set(constants)].sort());
for (const group of groups) {
  writeGenerated(`src/redis/scripts/${group}.generated.ts`, "lua/", [
    'import type { Script } from "../script.js";\nimport * as include from "./include.generated.js";',
    ...scripts.filter((script) => script.group === group).map(scriptExport),
  ]);
}
