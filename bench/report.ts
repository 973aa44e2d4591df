export interface Row {
  workload: string;
  /** By library, or by whatever else the columns are. */
  figures: Record<string, number>;
}

export const row = (workload: string, figures: Row["figures"]): Row => ({ workload, figures });

/** One figure out of each library's result. */
export const pick = <T>(results: Record<string, T>, figure: (result: T) => number): Row["figures"] =>
  Object.fromEntries(Object.entries(results).map(([library, result]) => [library, figure(result)]));

const shown = (figure: number | undefined): string =>
  figure === undefined ? "" : String(Number(figure.toPrecision(3)));

export function toMarkdown(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
  const header = ["Workload", ...columns];
  const body = rows.map(({ workload, figures }) => [
    workload,
    ...columns.map((each) => shown(figures[each])),
  ]);
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
