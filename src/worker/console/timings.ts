/** The wait and hold histograms, for one group of names or for all. */
import type { GroupMetrics } from "../../metrics/index.js";
import { byId, durationText, element, setText } from "./dom.js";

export interface Timings {
  boundsMs: number[];
  groups: GroupMetrics[];
}

const picker = byId<HTMLSelectElement>("group");
let latest: Timings = { boundsMs: [], groups: [] };

function bar(label: string, count: number, most: number): HTMLElement {
  const filled = element("span", "bar");
  // One slow hold among a million is the one worth seeing.
  filled.style.width = count ? `max(2px, ${(100 * count) / most}%)` : "0";
  const item = element("li");
  item.append(
    element("span", "number hint", label),
    filled,
    element("span", "number", count.toLocaleString()),
  );
  return item;
}

function draw(): void {
  const { boundsMs, groups } = latest;
  const chosen = groups.filter(({ group }) => picker.selectedIndex < 1 || group === picker.value);
  const total = (count: (group: GroupMetrics) => number | undefined): number =>
    chosen.reduce((sum, group) => sum + (count(group) ?? 0), 0);
  const labels = [...boundsMs.map((ms) => `≤ ${durationText(ms)}`), "longer"];

  for (const kind of ["wait", "hold"] as const) {
    const counts = labels.map((_, index) => total((group) => group[kind].counts[index]));
    const bars = counts.map((count, index) => bar(labels[index] as string, count, Math.max(...counts)));
    byId(`${kind}-chart`).replaceChildren(...bars);
  }
  const shown = (field: "acquired" | "busy" | "lost" | "redisErrors"): string =>
    total((group) => group[field]).toLocaleString();
  setText(
    byId("totals"),
    groups.length === 0
      ? 'Nothing has been counted yet. Set METRICS to "true" on the Worker, or give SDK clients redisMetrics().'
      : `Since counting began: ${shown("acquired")} acquired, ${shown("busy")} busy, ${shown("lost")} lost, ${shown("redisErrors")} Redis errors.`,
  );
}

export function showTimings(timings: Timings): void {
  latest = timings;
  // Rebuilding the list would close it under an operator who has it open.
  if (picker.length !== timings.groups.length + 1) {
    const { value } = picker;
    const options = timings.groups.map(
      ({ group }) => new Option(group, group, false, value !== "" && group === value),
    );
    picker.replaceChildren(new Option("All names", ""), ...options);
  }
  draw();
}

picker.addEventListener("change", draw);
