/** Requests a lock as the crowd grows, drawn into docs/requests.svg. */
import { writeFileSync } from "node:fs";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { callersOf, runCrowd, USUAL_HOLDS } from "../crowd.js";
import { forEachLibrary, LIBRARIES } from "../libraries.js";
import { pick, type Row, row } from "../report.js";

const CROWDS = [1, 10, 25, 50, 75, 100];
const COLOURS = ["#2458d3", "#b45309", "#6b7280"];
const PLOT = { left: 50, right: 520, top: 50, bottom: 290 };

function draw(rows: Row[]): string {
  const most = 20 * Math.ceil(Math.max(...rows.flatMap(({ figures }) => Object.values(figures))) / 20);
  const x = (callers: number): number =>
    Math.round(PLOT.left + ((PLOT.right - PLOT.left) * callers) / Math.max(...CROWDS));
  const y = (requests = 0): number => Math.round(PLOT.bottom - ((PLOT.bottom - PLOT.top) * requests) / most);
  const grid = [0, 1, 2, 3, 4]
    .map((step) => (step * most) / 4)
    .map(
      (requests) =>
        `<path d="M${PLOT.left} ${y(requests)}H${PLOT.right}" stroke="#e5e7eb"/>` +
        `<text x="${PLOT.left - 8}" y="${y(requests) + 4}" text-anchor="end">${requests}</text>`,
    );
  const lines = LIBRARIES.map(({ name }, index) => {
    const points = CROWDS.map((callers, at) => `${x(callers)},${y(rows[at]?.figures[name])}`);
    return (
      `<polyline points="${points.join(" ")}" fill="none" stroke="${COLOURS[index]}" stroke-width="2.5"/>` +
      `<text x="${PLOT.right + 8}" y="${y(rows.at(-1)?.figures[name]) + 4}" fill="${COLOURS[index]}">${name}</text>`
    );
  });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 340" font-family="sans-serif" font-size="13">',
    '<rect width="660" height="340" fill="#fff"/>',
    `<text x="${PLOT.left}" y="28" font-size="16" font-weight="bold">Requests a lock</text>`,
    ...grid,
    ...CROWDS.map(
      (callers) => `<text x="${x(callers)}" y="${PLOT.bottom + 18}" text-anchor="middle">${callers}</text>`,
    ),
    `<text x="${x(50)}" y="${PLOT.bottom + 40}" text-anchor="middle">callers that arrive at once</text>`,
    ...lines,
    "</svg>\n",
  ].join("\n");
}

export async function chart(db: DistantRedis): Promise<Row[]> {
  const rows: Row[] = [];
  for (const count of CROWDS) {
    const results = await forEachLibrary(LIBRARIES, (library) =>
      runCrowd(db, library, callersOf(count, USUAL_HOLDS), 20),
    );
    rows.push(
      row(
        `${count} at once: requests a lock`,
        pick(results, (each) => each.requestsPerLock),
      ),
    );
  }
  writeFileSync("docs/requests.svg", draw(rows));
  return rows;
}
