/** Takes a Lua file apart: what it requires, what its top-level names stand for, and its units. */

import luaparse, { type Node, type Statement } from "luaparse";
import { type Piece, pathOf, rangeOf, type Unit, unitOf } from "./lua-units.js";

export interface LuaFile {
  requires: string[];
  units: Unit[];
  /** For each top-level name and `module.member`, what stands for it in a script: a unique name, or a number. */
  names: Map<string, string>;
}

const CONSTANT = /^[A-Z][A-Z_\d]*$/;

function declaredBy(statement: Statement): string[] {
  if (statement.type === "FunctionDeclaration") return [pathOf(statement.identifier) ?? ""];
  return statement.type === "LocalStatement" ? statement.variables.map(({ name }) => name) : [];
}

function numberOf(name: string, value: Node | undefined): string | undefined {
  const isNegative = value?.type === "UnaryExpression" && value.operator === "-";
  const literal = isNegative ? value.argument : value;
  if (literal?.type !== "NumericLiteral" || !CONSTANT.test(name)) return undefined;
  return isNegative ? `(-${literal.raw})` : literal.raw;
}

/** The numeric constants of a `local` that declares nothing else, or of the include's own table. */
function numbersIn(statement: Statement, module: string): Map<string, string> {
  if (statement.type !== "LocalStatement") return new Map();
  const [table] = statement.init;
  const isOwnTable = declaredBy(statement)[0] === module && table?.type === "TableConstructorExpression";
  const entries = isOwnTable
    ? table.fields.map((field) =>
        field.type === "TableKeyString"
          ? [`${module}.${field.key.name}`, numberOf(field.key.name, field.value)]
          : [],
      )
    : declaredBy(statement).map((name, at) => [name, numberOf(name, statement.init[at])]);
  const numbers = entries.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return new Map(isOwnTable || numbers.length === entries.length ? numbers : []);
}

/** `module` is the include's name, or "" for a script. `load` gives the includes that the file requires. */
export function parseFile(source: string, module: string, load: (include: string) => LuaFile): LuaFile {
  const file: LuaFile = { requires: [], units: [], names: new Map() };
  const kept: [Statement, string | undefined][] = [];
  for (const statement of luaparse.parse(source, { ranges: true, luaVersion: "5.1" }).body) {
    const [, required] =
      /^local (\w+) = require\("include\.\1"\)$/.exec(source.slice(...rangeOf(statement))) ?? [];
    if (required) {
      file.requires.push(required);
      for (const [name, meaning] of load(required).names) {
        if (name.split(".")[0] === required) file.names.set(name, meaning);
      }
    } else if (!(module && statement.type === "ReturnStatement")) {
      const written = declaredBy(statement);
      const numbers = numbersIn(statement, module);
      const unique = (name: string): string =>
        name.split(".")[0] === module ? name.replace(".", "_") : `${module}__${name}`;
      for (const name of written) file.names.set(name, unique(name));
      for (const [name, number] of numbers) file.names.set(name, number);
      const [first = ""] = written;
      const isFixed =
        statement.type === "FunctionDeclaration" || (written.length === 1 && CONSTANT.test(first));
      if (!numbers.has(first)) kept.push([statement, isFixed ? unique(first) : undefined]);
    }
  }
  file.units = kept.map(([statement, defines], at) => {
    const unit = unitOf(source, statement, file.names, defines ?? `${module}_${at}`);
    const first = unit.pieces[0] as Piece;
    first.code = defines ? first.code.replace(/^(local )?/, "local ") : first.code;
    return { ...unit, defines, table: declaredBy(statement)[0] === module ? module : undefined };
  });
  return file;
}
