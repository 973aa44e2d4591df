import { expect, test } from "vitest";
import { problem, useApi } from "../support/api.js";
import { addOtherKeys, range } from "../support/helpers.js";

const { api, site } = useApi();

async function handle(name, key) {
  const { claim } = await api.ok("guards/claim", { kind: "webhook", name, key });
  await api.ok("guards/complete", { claim });
}

async function searchAll(id) {
  const pages = [await api.ok("guards/search", { id, pages: 10 })];
  while (pages.at(-1).cursor)
    pages.push(await api.ok("guards/search", { id, pages: 10, cursor: pages.at(-1).cursor }));
  return [...new Set(pages.flatMap(({ found }) => found.map(({ name }) => name)))].sort();
}

test("an event of a busy endpoint is found by the first page, wherever its key lies", async () => {
  await handle("stripe", "evt_0");
  const result = await site.command("GET", "edgelock:webhook:{stripe:evt_0}:result");
  for (const thousand of range(10)) {
    const keys = range(1000).map(
      (index) => `edgelock:webhook:{stripe:evt_${thousand * 1000 + index}}:result`,
    );
    await site.command("MSET", ...keys.flatMap((key) => [key, result]));
  }
  for (const id of ["evt_1", "evt_2500", "evt_5000", "evt_9999"]) {
    const { found, cursor } = await api.ok("guards/search", { id });
    expect(found).toEqual([{ kind: "webhook", name: `stripe:${id}`, isExact: true }]);
    expect(cursor).toBeDefined();
  }
});

test("the walk finds a rare endpoint's events, done or running", async () => {
  await addOtherKeys(site, 15);
  await handle("rare", "evt_1");
  await api.ok("guards/claim", { kind: "webhook", name: "rarer", key: "evt_1" });
  expect(await searchAll("evt_1")).toEqual(["rare:evt_1", "rarer:evt_1"]);
});

test.for(["*", "[a-z]", "a\\", "(", "注文", "{x}:result", "%0041", "é".repeat(200), "\ud800"])(
  "the id %j is only text",
  async (id) => {
    await site.locks().once(`step:${id}`, () => 1);
    await site.locks().once("step:b", () => 1);
    expect(await searchAll(id)).toEqual([`step:${id}`]);
  },
);

test("an id in another case is offered, but not as the same key", async () => {
  await handle("stripe", "evt_Ab");
  const { found } = await api.ok("guards/search", { id: "evt_aB" });
  expect(found).toEqual([{ kind: "webhook", name: "stripe:evt_Ab", isExact: false }]);
});

test("finds no lock, no failed run and nothing under another prefix", async () => {
  await site.locks().acquire("k");
  await site.locks({ prefix: "edgelock:once" }).once("k", () => 1);
  await expect(site.locks().once("k", () => Promise.reject(new Error("declined")))).rejects.toThrow(
    "declined",
  );
  expect(await searchAll("k")).toEqual([]);
});

test.for([
  [{ id: " " }, "id"],
  [{ id: "a".repeat(1025) }, "id"],
  [{ id: "a", scope: " " }, "scope"],
  [{ id: "a", pages: 11 }, "pages"],
])("refuses bad input, case %#", async ([body, field]) => {
  expect(await api.call("guards/search", body)).toMatchObject(problem(400, { field }));
  expect(site.requests).toEqual([]);
});
