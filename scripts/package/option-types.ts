/** `ttl: process.env.TTL` compiles under `exactOptionalPropertyTypes` only if the option's type names `undefined`. */
import { deepEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import ts from "typescript";

/** The optional members of every argument of every call that the import paths lead to. */
function optionsIn(root: string): Map<ts.Declaration, boolean> {
  const paths: { default?: string }[] = Object.values(
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")).exports,
  );
  const entries = paths.flatMap((path) =>
    path.default ? join(root, path.default.replace(/js$/, "d.ts")) : [],
  );
  const program = ts.createProgram(entries, {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: ts.ModuleKind.NodeNext,
  });
  const checker = program.getTypeChecker();
  const isOurs = (node?: ts.Node): boolean =>
    !!node && !relative(join(root, "dist"), node.getSourceFile().fileName).startsWith("..");
  const takesUndefined = new Map<ts.Declaration, boolean>();
  const seen = { given: new Set<ts.Type>(), returned: new Set<ts.Type>() };

  function visit(type: ts.Type, side: keyof typeof seen): void {
    // A listener takes an event, which only edgelock makes.
    if (seen[side].has(type) || type.aliasSymbol?.name === "LockEvent") return;
    seen[side].add(type);
    const inner = type.isUnionOrIntersection()
      ? type.types
      : [checker.getBaseConstraintOfType(type) ?? type, checker.getAwaitedType(type) ?? type];
    for (const each of inner) visit(each, side);
    for (const call of side === "returned" ? type.getCallSignatures() : []) {
      if (!isOurs(call.declaration)) continue;
      for (const parameter of call.parameters) visit(checker.getTypeOfSymbol(parameter), "given");
      visit(call.getReturnType(), side);
    }
    for (const member of type.getProperties()) {
      const declaration = member.declarations?.[0];
      if (!declaration || !isOurs(declaration)) continue;
      const memberType = checker.getTypeOfSymbol(member);
      if (side === "returned") visit(memberType, side);
      else if (member.flags & ts.SymbolFlags.Optional) {
        const written = ts.isPropertySignature(declaration) && declaration.type;
        takesUndefined.set(
          declaration,
          !!written &&
            checker.isTypeAssignableTo(checker.getUndefinedType(), checker.getTypeFromTypeNode(written)),
        );
      }
    }
  }

  for (const entry of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(entry) as ts.Node) as ts.Symbol;
    for (const name of checker.getExportsOfModule(module)) visit(checker.getTypeOfSymbol(name), "returned");
  }
  return takesUndefined;
}

export function checkOptionTypes(root: string): void {
  const options = [...optionsIn(root)];
  ok(
    options.some(([option]) => option.getText().startsWith("ttl?")),
    "The search missed `ttl`.",
  );
  const where = (option: ts.Node): string =>
    `${relative(root, option.getSourceFile().fileName)}: ${option.getText()}`;
  deepEqual(
    options.filter(([, takesUndefined]) => !takesUndefined).map(([option]) => where(option)),
    [
      // A missing id must not quietly make a payment repeatable.
      "dist/src/data/transaction.d.ts: once?: GuardKey;",
      // A missing setting must not quietly leave an inventory with nothing to sell.
      "dist/src/objects/inventory-types.d.ts: stock?: number | string;",
    ],
  );
  console.log(
    `Of ${options.length} options, all but \`once\` and \`stock\` take undefined under exactOptionalPropertyTypes.`,
  );
}
