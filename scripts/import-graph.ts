/** Which source files import which. Type-only imports count, since a reader has to follow them too. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

export type ImportGraph = Map<string, string[]>;

export function importGraphOf(roots: string[]): ImportGraph {
  const files = roots
    .flatMap((root) =>
      readdirSync(root, { recursive: true, encoding: "utf8" }).map((file) =>
        posix.join(root, file.replaceAll("\\", "/")),
      ),
    )
    .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".d.ts"))
    .sort();

  function sourceOf(importer: string, specifier: string): string {
    const path = posix.join(posix.dirname(importer), specifier).replace(/\.js$/, ".ts");
    return files.includes(`${path}x`) ? `${path}x` : path;
  }

  function importsOf(file: string): string[] {
    const specifiers = ts
      .preProcessFile(readFileSync(file, "utf8"))
      .importedFiles.map(({ fileName }) => fileName);
    return [
      ...new Set(specifiers.filter((each) => each.startsWith(".")).map((each) => sourceOf(file, each))),
    ];
  }

  return new Map(files.map((file) => [file, importsOf(file)]));
}

/** At least one cycle from each tangle of files. A cycle ends with the file that it begins with. */
export function cyclesIn(graph: ImportGraph): string[][] {
  const visited = new Set<string>();

  function cyclesFrom(file: string, importers: string[]): string[][] {
    if (importers.includes(file)) return [[...importers.slice(importers.indexOf(file)), file]];
    if (visited.has(file)) return [];
    visited.add(file);
    return (graph.get(file) ?? []).flatMap((imported) => cyclesFrom(imported, [...importers, file]));
  }

  return [...graph.keys()].flatMap((file) => cyclesFrom(file, []));
}
