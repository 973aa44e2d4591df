import { expect, onTestFinished, test } from "vitest";
import { ADMIN_KEY, API_KEY, openApi, problem, useApi, withKey } from "../support/api.js";
import { answer, unavailable } from "../support/faults.js";

const { api, site } = useApi();
const operations = () =>
  Object.keys(api.document.paths).flatMap((path) => path.match(/(?<=^\/v1\/).*/) ?? []);

async function apiWith(bindings) {
  const other = await openApi(site, bindings);
  onTestFinished(other.close);
  return other;
}

test("only the health check and the document are open", async () => {
  expect(await (await fetch(`${api.url}/health`)).json()).toEqual({ status: "ok" });
  expect(operations()).toContain("locks/acquire");
  for (const path of operations()) {
    for (const key of ["", "wrong", `${API_KEY}x`]) {
      const refusal = await api.call(path, {}, { key });
      expect(refusal).toMatchObject(problem(401, { code: "unauthorized" }));
      expect(refusal.headers.get("www-authenticate")).toBe("Bearer");
    }
  }
  expect(site.requests).toEqual([]);
});

test("with no API_KEY set, every operation refuses every key", async () => {
  const keyless = await apiWith({ API_KEY: " " });
  for (const path of operations()) {
    for (const key of ["", "undefined", ADMIN_KEY]) {
      expect(await keyless.call(path, {}, { key })).toMatchObject(
        problem(401, { detail: expect.stringContaining("API_KEY") }),
      );
    }
  }
});

test("force-release needs an ADMIN_KEY that is not the API_KEY", async () => {
  const body = { name: "a", token: 1 };
  for (const each of [api, await apiWith({ ADMIN_KEY: API_KEY }), await apiWith({ ADMIN_KEY: "" })]) {
    expect(await each.call("locks/force-release", body)).toMatchObject({ status: 401 });
    expect(await each.call("locks/force-release", body, { key: "" })).toMatchObject({ status: 401 });
  }
  await api.ok("locks/list", {}, { key: ADMIN_KEY });
});

test("a key pasted with a newline, a lower-case scheme and a trailing slash all work", async () => {
  const pasted = await apiWith({ API_KEY: `${API_KEY}\n` });
  await pasted.ok("locks/list/", {}, { headers: { authorization: `bearer ${API_KEY}` } });
});

test.each([
  [{}, "name"],
  [{ name: "" }, "name"],
  [{ name: 7 }, "name"],
  [{ name: "x".repeat(1025) }, "name"],
  [{ name: "a", ttl: 30 }, "ttl"],
  [{ name: null }, "name"],
  [{ name: "a", mode: "append" }, "mode"],
  [{ name: "a", fair: "yes" }, "fair"],
  [{ name: "a", permits: 2 }, "permits"],
  [{ name: "a", reenter: "mine" }, "reenter"],
  [{ name: "a", prefix: "other" }, "prefix"],
  ["{", "body"],
  ["[]", "body"],
])("acquire with %j names the field %s", async (body, field) => {
  expect(await api.call("locks/acquire", body)).toMatchObject(
    problem(400, { field, detail: expect.any(String) }),
  );
  expect(site.requests).toEqual([]);
});

test("a form, an oversized body and an unknown route are each named", async () => {
  const asForm = { headers: { "content-type": "application/x-www-form-urlencoded" } };
  expect(await api.call("locks/acquire", { name: "a" }, asForm)).toMatchObject(
    problem(400, { field: "content-type" }),
  );
  expect(await api.call("locks/acquire", { name: "x".repeat(300_000) })).toMatchObject({ status: 413 });
  expect(await (await api.send("locks/steal", {})).json()).toMatchObject({ status: 404 });
});

test("a name stays text, under the prefix", async () => {
  const prefixed = await apiWith({ EDGELOCK_PREFIX: "shop" });
  for (const name of ["}:x", "../*", "\"]] redis.call('FLUSHALL') --", "a\r\nDEL b"]) {
    await prefixed.ok("locks/acquire", { name, label: name });
    expect((await site.locks({ prefix: "shop" }).inspect(name)).holders).toMatchObject([{ label: name }]);
  }
  expect(await site.command("KEYS", "*")).toEqual(
    Array(4).fill(expect.stringMatching(/^shop:lock:\{[^{}]+\}$/)),
  );
});

test("Redis down, over quota or not configured is 503, and shows no credential", async () => {
  site.harm("*", unavailable, 4);
  const down = await api.call("locks/acquire", { name: "a" });
  site.harm("*", answer(400, { error: "ERR max requests limit exceeded. Limit: 500000, Usage: 500001" }));
  const overQuota = await api.call("locks/acquire", { name: "a" });
  const unset = await (await apiWith({ UPSTASH_REDIS_REST_URL: "" })).call("locks/acquire", { name: "a" });
  expect([down, overQuota, unset]).toMatchObject([
    problem(503, { reason: "unreachable" }),
    problem(503, { reason: "quota" }),
    problem(503, { detail: expect.stringContaining("UPSTASH_REDIS_REST_URL") }),
  ]);
  expect(JSON.stringify(overQuota)).not.toContain("Usage");
  expect(JSON.stringify([down, overQuota, unset])).not.toContain(site.token);
});

test.each(["locks/list", "locks/scan"])("a cursor that Redis rejects is a 400 from %s", async (path) => {
  site.harm("*", answer(400, { error: "ERR invalid cursor" }));
  expect(await api.call(path, { cursor: "9".repeat(20) })).toMatchObject(problem(400, { field: "cursor" }));
});

test("null is the same call as an absent field, but is a value", async () => {
  const retry = withKey(crypto.randomUUID());
  const { token } = await api.ok("locks/acquire", { name: "a", ttl: null, mode: null, reenter: null }, retry);
  expect(await api.ok("locks/acquire", { name: "a" }, retry)).toMatchObject({ token });
  await api.ok("map-caches/set", { name: "m", key: "k", value: null, ttl: null });
  expect(await api.ok("map-caches/get", { name: "m", key: "k" })).toEqual({ value: null });
});

test("with no DATA_PREFIXES, no key can be reached", async () => {
  expect(await api.call("transactions/begin", { keys: "a" })).toMatchObject(
    problem(403, { code: "forbidden" }),
  );
});
