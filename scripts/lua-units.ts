/** Rewrites one top-level Lua statement as a unit, which `lua-link.ts` can move or leave out. */

import type { Identifier, Node, Statement } from "luaparse";

/** The code from the start of one statement to the start of the next, at any depth. */
export interface Piece {
  code: string;
  /** What the piece is called if several scripts share it. */
  name: string;
  /** The statements of one block have the same `block`, and a rising `start`. */
  block: object;
  start: number;
  isInLoop: boolean;
}

export interface Unit {
  /** Set for a function or a constant, which has no effect and so may be defined wherever it is needed. */
  defines?: string;
  /** Set for an include's own table, which is left out if nothing is kept in it. */
  table?: string;
  pieces: Piece[];
  /** Each top-level name that the unit reads, with the statements around the reading, outermost first. */
  uses: { name: string; path: Piece[] }[];
}

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|--.*|\d[\w.]*|\w+|\.+|[<>=~]=|\S/g;

export const rangeOf = (node: Node): [number, number] => (node as Node & { range: [number, number] }).range;

/** Drops comments and needless spaces: scripts travel in every Worker's bundle. */
function squeeze(code: string): string {
  const tokens = (code.match(TOKEN) ?? []).filter((token) => !token.startsWith("--"));
  const wouldJoin = (pair: string): boolean => /\w \w|^\d\S* \.|\. [\d.]|- -/.test(pair);
  return tokens
    .map((token, at) => (wouldJoin(`${tokens[at - 1] ?? ""} ${token}`) ? ` ${token}` : token))
    .join("");
}

/** `name` or `module.member`, if that is all that the node is. */
export function pathOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type !== "MemberExpression" || node.base.type !== "Identifier") return undefined;
  return `${node.base.name}${node.indexer}${node.identifier.name}`;
}

/** Rewrites one statement: top-level names become what `names` says, and inner locals become letters. */
export function unitOf(source: string, root: Statement, names: Map<string, string>, label: string): Unit {
  const edits: { range: [number, number]; text: string; piece?: Piece }[] = [];
  const unit: Unit = { pieces: [], uses: [] };
  const locals: string[] = [];
  const path: Piece[] = [];
  const letterAt = (index: number): string =>
    String.fromCharCode(97 + (index % 26)) + (Math.floor(index / 26) || "");

  function declare(variables: Node[]): void {
    for (const variable of variables) {
      if (variable.type !== "Identifier") continue;
      edits.push({ range: rangeOf(variable), text: letterAt(locals.push(variable.name) - 1) });
    }
  }

  function visitBlock(body: Statement[], variables: Node[], isInLoop: boolean, last?: Node): void {
    const outerCount = locals.length;
    declare(variables);
    for (const statement of body) {
      const [start] = rangeOf(statement);
      const piece = { code: "", name: `${label}_${unit.pieces.length}`, block: body, start, isInLoop };
      unit.pieces.push(piece);
      edits.push({ range: [start, start], text: "", piece });
      path.push(piece);
      visit(statement);
      path.pop();
    }
    if (last) visit(last);
    locals.length = outerCount;
  }

  function visitName(node: Node): void {
    const written = pathOf(node) ?? "";
    const local = locals.lastIndexOf(written.replace(/[.:].*/, ""));
    const isArgument = written.startsWith("ARGS.");
    const name = local < 0 && (isArgument ? written.replace(".", "_") : names.get(written));
    if (name) {
      edits.push({ range: rangeOf(node), text: name });
      unit.uses.push({ name, path: [...path] });
    } else if (node.type === "MemberExpression") visit(node.base);
    else if (local >= 0) edits.push({ range: rangeOf(node), text: letterAt(local) });
  }

  function visit(node: Node): void {
    if (node.type === "Identifier" || node.type === "MemberExpression") visitName(node);
    else if (node.type === "TableKeyString") visit(node.value);
    else if (node.type === "RepeatStatement") visitBlock(node.body, [], true, node.condition);
    else if (node.type === "LocalStatement") {
      node.init.forEach(visit);
      if (node === root) node.variables.forEach(visit);
      else declare(node.variables);
    } else if (node.type === "FunctionDeclaration") {
      if (node.identifier && node.isLocal && node !== root) declare([node.identifier]);
      else if (node.identifier) visit(node.identifier);
      visitBlock(node.body, node.parameters, false);
    } else visitChildren(node);
  }

  function visitChildren(node: Node): void {
    const { body, variable, variables, ...rest } = node as Partial<Record<"variable", Identifier>> & {
      body?: Statement[];
      variables?: Node[];
    };
    const children = Object.values(body ? rest : node).flat() as (Node | null)[];
    for (const child of children) if (child?.type) visit(child);
    if (body) visitBlock(body, variable ? [variable] : (variables ?? []), /^(For|While)/.test(node.type));
  }

  visitBlock([root], [], false);
  let [at, end] = rangeOf(root);
  let current = unit.pieces[0] as Piece;
  for (const { range, text, piece } of edits.sort(
    (a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1],
  )) {
    current.code += source.slice(at, range[0]) + text;
    [current, at] = [piece ?? current, range[1]];
  }
  current.code += source.slice(at, end);
  for (const piece of unit.pieces) piece.code = `${squeeze(piece.code)}\n`;
  return unit;
}
