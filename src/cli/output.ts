/** Names, labels and values are written by others, so all that is printed has its control characters escaped. */
import formatDuration from "ms";

// Also the marks that reorder or break a line, with which one name could pose as another.
const CONTROLS = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** The escapes are JSON's, so JSON keeps its meaning. */
const printable = (text: string): string =>
  text.replace(CONTROLS, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const duration = (ms: number): string => formatDuration(Math.round(ms));

export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** A guard's value may hold what JSON cannot. */
function plain(value: unknown, parents: unknown[] = []): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (value instanceof URL || value instanceof RegExp) return String(value);
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (parents.includes(value)) return "[Circular]";
  const inner = (each: unknown): unknown => plain(each, [...parents, value]);
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, inner);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inner(each)]));
}

export const toJson = (value: unknown): string => printable(JSON.stringify(plain(value)));

/** Prints a command's answer: `data` under `--json`, and otherwise `lines`. */
export function answer({ json }: { json?: unknown }, data: object, lines: string[]): void {
  console.log(json ? toJson(data) : lines.map(printable).join("\n"));
}

/** Tells the person something that is no part of the answer. */
export const tell = (message: string): void => console.error(`edgelock: ${printable(message)}`);
