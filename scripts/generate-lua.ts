/**
 * Turns `lua/<group>/*.lua` into `src/redis/scripts/<group>.generated.ts`.
 *
 * Redis has no `require`, so includes are pasted in front of the script that needs them. That works because
 * an include defines one local named after its file, and is always required under that name.
 */

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { KEY_LOCKING_FLAG } from "../src/redis/script.js";
import { sha1 } from "../src/testing/engine.js";
import { writeGenerated } from "./generated-file.js";
import {
  type Argument,
  assertAgree,
  camelCase,
  declaredIn,
  luaPrelude,
  typescriptType,
} from "./lua-arguments.js";
import { assertPortable } from "./lua-shapes.js";

const REQUIRE = /^local (\w+) = require\("include\.\1"\)$/gm;

const read = (group: string, name: string): string => readFileSync(`lua/${group}/${name}.lua`, "utf8");
const filesOf = (group: string): string[] =>
  readdirSync(`lua/${group}`)
    .map((file) => basename(file, ".lua"))
    .sort();

/** Drops comments and indentation: scripts travel in every Worker's bundle. */
function compact(source: string): string {
  const lines = source.replace(REQUIRE, "").split(/\r?\n/);
  const code = lines.map((line) => line.replace(/(^|\s)--( .*)?$/, "").trim()).filter(Boolean);
  return `${code.join("\n")}\n`;
}

const includeCode = (name: string): string => compact(read("include", name)).replace(/return \w+\n$/, "");

/** Each include comes after the ones it needs. */
function includesOf(source: string): string[] {
  const direct = [...source.matchAll(REQUIRE)].map((match) => match[1] as string);
  return [...new Set(direct.flatMap((name) => [...includesOf(read("include", name)), name]))];
}

/** A piece of a script: its code, and the TypeScript that gives that code without repeating it in a bundle. */
interface Part {
  code: string;
  expression: string;
}

const literal = (code: string): Part => ({ code, expression: JSON.stringify(code) });
const codeOf = (parts: Part[]): string => parts.map(({ code }) => code).join("");

function build(group: string, name: string): { declared: Argument[]; parts: Part[] } {
  const source = read(group, name);
  const includes = ["allowance", ...includesOf(source)];
  const declared = [...includes.map((include) => read("include", include)), source].flatMap(declaredIn);
  const own = [
    ...includes.map((include) => ({
      code: includeCode(include),
      expression: `include.${camelCase(include)}`,
    })),
    literal(`return allowance.fit((function()\n${compact(source)}end)())\n`),
  ];
  assertPortable(`lua/${group}/${name}.lua`, codeOf(own));
  assertAgree(`lua/${group}/${name}.lua`, declared, codeOf(own));
  return { declared, parts: [literal(luaPrelude(declared)), ...own] };
}

function scriptExport(group: string, name: string): string {
  const { declared, parts } = build(group, name);
  const script = [
    `  args: ${JSON.stringify(declared.map((each) => camelCase(each.name)))},`,
    `  parts: [${parts.map(({ expression }) => expression).join(", ")}],`,
    `  sha: "${sha1(codeOf(parts))}",`,
    `  keyLockingSha: "${sha1(KEY_LOCKING_FLAG + codeOf(parts))}",`,
  ];
  return `export const ${camelCase(name)}: Script<${typescriptType(declared)}> = {\n${script.join("\n")}\n};`;
}

function moduleOf(group: string): string[] {
  if (group === "include") {
    return filesOf(group).map(
      (name) => `export const ${camelCase(name)} = ${JSON.stringify(includeCode(name))};`,
    );
  }
  return [
    'import type { Script } from "../script.js";\nimport * as include from "./include.generated.js";',
    ...filesOf(group).map((name) => scriptExport(group, name)),
  ];
}

for (const group of readdirSync("lua")) {
  writeGenerated(`src/redis/scripts/${group}.generated.ts`, "lua/", moduleOf(group));
}
