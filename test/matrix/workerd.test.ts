import { afterAll, beforeAll, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { openSite } from "../support/site.js";
import { cellsFor } from "./cells.js";
import { checkCell } from "./check-cell.js";

let site;
let worker;

beforeAll(async () => {
  site = await openSite();
  worker = await startWorker(new URL("worker.ts", import.meta.url), { bindings: site.env });
});
afterAll(() => Promise.all([worker.close(), site.close()]));

async function runInWorkerd({ name }) {
  const response = await fetch(`${worker.url}/?${new URLSearchParams({ cell: name })}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

for (const cell of cellsFor("workerd", process.env)) {
  test.concurrent(cell.name, async ({ expect }) => checkCell(expect, cell, await runInWorkerd(cell)));
}
