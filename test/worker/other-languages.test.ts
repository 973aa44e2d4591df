import { describe, expect, test } from "vitest";
import { createApp } from "../../worker/app.js";
import { setUp } from "../support/site.js";

const app = createApp();
const BIG = "9007199254740993";

/** A body's `"BIG"` is sent as a number that has more digits than JavaScript keeps. */
async function open() {
  const { site } = await setUp();
  async function call(path, body) {
    const init = {
      method: "POST",
      headers: { authorization: "Bearer key", "content-type": "application/json" },
      body: JSON.stringify(body).replaceAll('"BIG"', BIG),
    };
    const env = { ...site.env, API_KEY: "key", DATA_PREFIXES: "app:" };
    return (await app.request(`/v1/${path}`, init, env)).json();
  }
  return { site, call };
}

describe("a number that parsing has rounded", () => {
  const ROUNDED = { code: "invalid", detail: expect.stringContaining("as text") };

  test.each([
    ["guards/claim", { key: ["order", "BIG"] }],
    ["transactions/begin", { keys: "app:a", once: ["transfer", "BIG"] }],
    ["inventory/reserve", { name: "seats", stock: 1, id: ["order", "BIG"] }],
  ])("is refused by %s in a key, which another id would share", async (path, body) => {
    const { call } = await open();
    expect(await call(path, body)).toMatchObject(ROUNDED);
  });

  test("is not written to a key of the user's own", async () => {
    const { site, call } = await open();
    const { transaction, lease } = await call("transactions/begin", { keys: "app:a" });
    const write = { key: "app:a", value: { balances: ["BIG"] } };
    expect(await call("fenced/set", { lease, number: 1, ...write })).toMatchObject(ROUNDED);
    expect(await call("transactions/commit", { transaction, writes: [write] })).toMatchObject(ROUNDED);
    expect(await site.command("GET", "app:a")).toBeNull();

    await call("transactions/commit", { transaction, writes: [{ key: "app:a", value: BIG }] });
    expect(await site.command("GET", "app:a")).toBe(BIG);
  });

  test.each([
    ["map-caches/set", { name: "users", key: "ada" }],
    ["topics/publish", { name: "news" }],
  ])("is refused by %s in a value", async (path, body) => {
    const { call } = await open();
    expect(await call(path, { ...body, value: { id: "BIG" } })).toMatchObject(ROUNDED);
  });

  test("is refused as the value of a transaction, which can still be committed", async () => {
    const { call } = await open();
    const { transaction } = await call("transactions/begin", { keys: "app:a", once: "order" });
    const commit = (value) => call("transactions/commit", { transaction, writes: [], value });
    expect(await commit("BIG")).toMatchObject(ROUNDED);
    expect(await commit(BIG)).toEqual({ status: "committed" });
  });

  test("is left out of a guard's record, so that the work is not repeated", async () => {
    const { call } = await open();
    const { claim } = await call("guards/claim", { key: "order" });
    expect(await call("guards/complete", { claim, value: { id: "BIG" } })).toEqual({ status: "done" });
    expect(await call("guards/claim", { key: "order" })).toEqual({ status: "done" });
  });

  test("is not shown from a key that another program wrote, which stays free", async () => {
    const { site, call } = await open();
    await site.command("SET", "app:a", `{"id":${BIG}}`);
    expect(await call("transactions/begin", { keys: "app:a" })).toMatchObject(ROUNDED);
    expect(await call("locks/acquire", { name: "app:a", wait: 0 })).toHaveProperty("lease");
  });
});

test("a batch's key that is malformed, or has a missing part, fails by itself", async () => {
  const { call } = await open();
  const bad = [["order", null], ["order", "BIG"], "BIG", { id: 1 }];
  expect(await call("guards/claim-each", { keys: ["good", ...bad] })).toMatchObject({
    results: [{ status: "claimed" }, ...bad.map(() => ({ status: "failed", problem: { code: "invalid" } }))],
  });
});

test("a commit takes a null `value` for an absent one where there can be none", async () => {
  const { site, call } = await open();
  await site.command("SET", "app:a", "1");
  const { transaction } = await call("transactions/begin", { keys: "app:a" });
  const writes = [{ key: "app:a", value: null, ttl: null, persist: null, delete: true }];
  expect(await call("transactions/commit", { transaction, writes, value: null })).toEqual({
    status: "committed",
  });
  expect(await site.command("EXISTS", "app:a")).toBe(0);
});
