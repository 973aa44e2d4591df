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

export const toJson = (value: unknown): string => printable(JSON.stringify(value));

/** Prints a command's answer: `data` under `--json`, and otherwise `lines`. */
export function answer({ json }: { json?: unknown }, data: object, lines: string[]): void {
  console.log(json ? toJson(data) : lines.map(printable).join("\n"));
}

/** Tells the person something that is no part of the answer. */
export const tell = (message: string): void => console.error(`edgelock: ${printable(message)}`);
