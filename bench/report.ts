export interface Row {
  workload: string;
  /** By library, or by whatever else the columns are. */
  figures: Record<string, number>;
  target?: { text: string; isMet: boolean } | undefined;
}

type Target = (figures: Record<string, number>) => Row["target"];

const own = (figures: Record<string, number>): number => figures.edgelock ?? Number.NaN;

export const atMost =
  (most: number): Target =>
  (figures) => ({ text: `at most ${most}`, isMet: own(figures) <= most });

export const atLeast =
  (least: number): Target =>
  (figures) => ({ text: `at least ${least}`, isMet: own(figures) >= least });

export const belowPeers: Target = (figures) => ({
  text: "below the peers",
  isMet: Object.entries(figures).every(
    ([library, figure]) => library === "edgelock" || own(figures) < figure,
  ),
});

export const withinOfUpstash =
  (times: number): Target =>
  (figures) => ({
    text: `within ${times} times @upstash/lock`,
    isMet: own(figures) <= times * (figures["@upstash/lock"] ?? Number.NaN),
  });

export const row = (workload: string, figures: Row["figures"], target?: Target): Row => ({
  workload,
  figures,
  target: target?.(figures),
});

/** One figure out of each library's result. */
export const pick = <T>(results: Record<string, T>, figure: (result: T) => number): Row["figures"] =>
  Object.fromEntries(Object.entries(results).map(([library, result]) => [library, figure(result)]));

const shown = (figure: number | undefined): string =>
  figure === undefined ? "" : String(Number(figure.toPrecision(3)));

export function toMarkdown(rows: Row[]): string {
  const libraries = [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
  const hasTargets = rows.some(({ target }) => target);
  const verdict = ({ target }: Row): string =>
    target ? `${target.text}: ${target.isMet ? "met" : "**missed**"}` : "";
  const header = ["Workload", ...libraries, ...(hasTargets ? ["Target"] : [])];
  const body = rows.map((each) => [
    each.workload,
    ...libraries.map((library) => shown(each.figures[library])),
    ...(hasTargets ? [verdict(each)] : []),
  ]);
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
