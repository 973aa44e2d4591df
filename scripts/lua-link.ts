/**
 * Makes one script of a Lua file and its includes. Redis keeps nothing between runs, so each run pays for every
 * function that it defines. A function, constant or argument is therefore left out if the script never uses it,
 * and otherwise defined in the innermost block that has all of its uses.
 */

import { readFileSync } from "node:fs";
import { type Argument, assertAgree, declaredIn, luaDefinition } from "./lua-arguments.js";
import { type LuaFile, parseFile } from "./lua-files.js";
import { assertPortable } from "./lua-shapes.js";
import type { Piece, Unit } from "./lua-units.js";

/** A statement, or the `inside` of a definition that has been put in front of that statement. */
interface Step {
  statement: Piece;
  inside?: Unit;
}

/** The steps down to the statement in front of which one definition serves all `uses`. */
function meetingPoint(uses: Step[][], orderOf: (statement: Piece) => number): Step[] {
  const [first = []] = uses;
  const agreesAt = (depth: number, same: (a: Step, b: Step) => boolean): boolean =>
    uses.every((use) => use[depth] && first[depth] && same(use[depth], first[depth]));
  let depth = 0;
  while (agreesAt(depth, (a, b) => a.statement === b.statement && a.inside === b.inside)) depth++;
  const point = first.slice(0, depth);
  if (depth === 0 || agreesAt(depth, (a, b) => a.statement.block === b.statement.block)) {
    const steps = uses.map((use) => use[depth] as Step);
    point.push(steps.reduce((a, b) => (orderOf(a.statement) <= orderOf(b.statement) ? a : b)));
  }
  // Otherwise every turn of the loop would define it again.
  while (point.at(-1)?.statement.isInLoop) point.pop();
  return point;
}

function arrange(units: Unit[]): Piece[] {
  const definitions = new Map(units.flatMap((unit) => (unit.defines ? [[unit.defines, unit] as const] : [])));
  const statements = units.filter((unit) => !unit.defines);
  const usersFirst: Unit[] = [];
  function reach(unit: Unit, callers: Unit[]): void {
    if (callers.includes(unit))
      throw new Error(`${unit.defines} and ${callers.at(-1)?.defines} use each other.`);
    if (usersFirst.includes(unit)) return;
    for (const { name } of unit.uses) {
      const used = definitions.get(name);
      if (used && used !== unit) reach(used, [...callers, unit]);
    }
    usersFirst.unshift(unit);
  }
  for (const statement of statements) reach(statement, []);

  const topLevel = statements.map(({ pieces }) => pieces[0]);
  const orderOf = (piece: Piece): number =>
    topLevel.includes(piece) ? topLevel.indexOf(piece) : piece.start;
  const usesOf = new Map<string, Step[][]>();
  const inFrontOf = new Map<Piece, Unit[]>();
  for (const unit of usersFirst) {
    let position: Step[] = [{ statement: unit.pieces[0] as Piece }];
    if (unit.defines) {
      const point = meetingPoint(usesOf.get(unit.defines) ?? [], orderOf);
      const { statement } = point.pop() as Step;
      inFrontOf.set(statement, [unit, ...(inFrontOf.get(statement) ?? [])]);
      position = [...point, { statement, inside: unit }];
    }
    for (const { name, path } of unit.uses) {
      const use = [...position, ...path.slice(1).map((statement) => ({ statement }))];
      usesOf.set(name, [...(usesOf.get(name) ?? []), use]);
    }
  }
  const write = ({ pieces }: Unit): Piece[] =>
    pieces.flatMap((piece) => [...(inFrontOf.get(piece) ?? []).flatMap(write), piece]);
  // A table's own declaration counts as one use.
  return statements.filter(({ table }) => !table || usesOf.get(table)?.length !== 1).flatMap(write);
}

const pieceOf = (name: string, code: string): Piece => ({ name, code, block: {}, start: 0, isInLoop: false });
const [OPENING, CLOSING] = [pieceOf("opening", "local reply=(function()\n"), pieceOf("closing", "end)()\n")];
const BEGINNING = `local lateness = require("include.lateness")
local refusal = lateness.refusal()
if refusal then return refusal end`;
const ENDING = 'local allowance = require("include.allowance")\nreturn allowance.fit(reply)';

function argumentUnit(argument: Argument, index: number): Unit {
  const name = `ARGS_${argument.name}`;
  const pieces = [pieceOf(name, `local ${name}=${luaDefinition(argument, index)}\n`)];
  // A list takes a loop to read, so it is read once, at the start.
  return { defines: argument.type === "list" ? undefined : name, pieces, uses: [] };
}

export interface Linked {
  declared: Argument[];
  /** A piece of an include is the same object in every script that one linker makes. */
  pieces: Piece[];
}

export const readLua = (path: string): string => readFileSync(`lua/${path}.lua`, "utf8");

/** Gives a function that links the script at a path such as "lock/acquire". */
export function linker(read: (path: string) => string = readLua): (path: string) => Linked {
  const parsed = new Map<string, LuaFile>();
  function load(include: string): LuaFile {
    if (!parsed.has(include)) parsed.set(include, parseFile(read(`include/${include}`), include, load));
    return parsed.get(include) as LuaFile;
  }
  /** Each include comes after the ones it needs. */
  const includesOf = ({ requires }: LuaFile): string[] => [
    ...new Set(requires.flatMap((include) => [...includesOf(load(include)), include])),
  ];
  const unitsOf = (file: LuaFile): Unit[] =>
    [...includesOf(file).map(load), file].flatMap(({ units }) => units);
  const beginning = arrange(unitsOf(parseFile(BEGINNING, "", load)));
  const ending = arrange(unitsOf(parseFile(ENDING, "", load)));

  return (path) => {
    const file = parseFile(read(path), "", load);
    const sources = [...includesOf(file).map((include) => `include/${include}`), path].map(read);
    const declared = sources.flatMap(declaredIn);
    const code = sources
      .join("\n")
      .replace(/(^|\s)--( .*)?$/gm, "")
      .replace(/^ +/gm, "");
    assertPortable(`lua/${path}.lua`, code);
    assertAgree(`lua/${path}.lua`, declared, code);
    const body = arrange([...declared.map(argumentUnit), ...unitsOf(file)]);
    return { declared, pieces: [...beginning, OPENING, ...body, CLOSING, ...ending] };
  };
}

export const codeOf = (pieces: Piece[]): string => pieces.map(({ code }) => code).join("");
