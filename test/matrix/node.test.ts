import { afterAll, beforeAll, test } from "vitest";
import { openSite } from "../support/site.js";
import { cellsFor } from "./cells.js";
import { checkCell } from "./check-cell.js";
import { runCell } from "./run-cell.js";

let site;
// Straight to the engine: HTTP would take most of the time, and the cells in workerd go through it.
const redis = { exec: (command) => site.command(...command) };

beforeAll(async () => {
  site = await openSite();
});
afterAll(() => site.close());

for (const cell of cellsFor("node", process.env)) {
  test.concurrent(cell.name, async ({ expect }) => checkCell(expect, cell, await runCell(cell, redis)));
}
