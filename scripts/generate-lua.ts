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
import { assertAgree, camelCase, declaredIn, luaPrelude, typescriptType } from "./lua-arguments.js";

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

function scriptExport(group: string, name: string): string {
  const source = read(group, name);
  const includes = includesOf(source);
  const declared = [...includes.map((include) => read("include", include)), source].flatMap(declaredIn);
  const code = includes.map(includeCode).join("") + compact(source);
  assertAgree(`lua/${group}/${name}.lua`, declared, code);
  const whole = luaPrelude(declared) + code;
  const parts = [
    JSON.stringify(luaPrelude(declared)),
    ...includes.map((include) => `include.${camelCase(include)}`),
    JSON.stringify(compact(source)),
  ];
  return [
    `export const ${camelCase(name)}: Script<${typescriptType(declared)}> = {`,
    `  args: ${JSON.stringify(declared.map((each) => camelCase(each.name)))},`,
    `  parts: [${parts.join(", ")}],`,
    `  sha: "${sha1(whole)}",`,
    `  keyLockingSha: "${sha1(KEY_LOCKING_FLAG + whole)}",`,
    "};",
  ].join("\n");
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
