import { createConfig, lintFromString } from "@redocly/openapi-core";
import * as sdk from "edgelock";
import * as http from "edgelock/http";
import * as metrics from "edgelock/metrics";
import * as objects from "edgelock/objects";
import { createApp } from "edgelock/worker";
import { expect, onTestFinished, test, vi } from "vitest";
import { API_KEY, posting } from "../support/api.js";
import { setUp, startSite } from "../support/site.js";

const app = createApp();
const document = await (await app.request("/openapi.json")).json();
const bodyOf = (path) => document.paths[path].post.requestBody.content["application/json"].schema;
const OPERATIONS = Object.keys(document.paths).filter((path) => path.startsWith("/v1/"));

async function post(path, body, bindings) {
  const response = await app.request(path, posting(body), bindings);
  return { status: response.status, body: await response.json() };
}

/** The calls whose route does not have their own name. */
const ROUTES = {
  "locks.withLock": "locks/acquire",
  "locks.tryWithLock": "locks/acquire",
  "locks.tryAcquire": "locks/acquire",
  "locks.once": "guards/claim",
  "locks.singleFlight": "guards/claim",
  "locks.debounce": "guards/claim",
  "locks.onceEach": "guards/claim-each",
  "locks.peek": "guards/peek",
  "locks.forget": "guards/forget",
  "locks.invalidate": "guards/invalidate",
  "transactions.get": "transactions/begin",
  "transactions.text": "transactions/begin",
  "transactions.number": "transactions/begin",
  "transactions.add": "transactions/commit",
  "transactions.set": "transactions/commit",
  "transactions.del": "transactions/commit",
  "transactions.checkpoint": "locks/checkpoint",
  "metrics.prometheus": "../metrics",
  transaction: "transactions/begin",
  webhookGuard: "guards/claim",
  remoteHeartbeat: "locks/heartbeat",
};

const REASONS = {
  "locks.remainingMs": "every answer about a lease has it",
  "locks.holdUntil": "the caller releases when its own work has ended",
  "topics.subscribe": "it is a loop over topics/read",
  "metrics.onEvent": "the Worker counts its own events",
  idempotencyGuard: "it compares and replays the caller's own requests, which the Worker never sees",
  timerHeartbeat: "it is a loop over locks/checkpoint",
};

const methodsOf = (object) => {
  const inherited = Object.getPrototypeOf(object) === Object.prototype ? {} : Object.getPrototypeOf(object);
  const names = [object, inherited].flatMap((each) => Object.getOwnPropertyNames(each));
  return names.filter((name) => name !== "constructor" && typeof object[name] === "function");
};

async function publicCalls() {
  const { site, locks } = await setUp();
  await using lease = await locks.acquire("a");
  const made = {
    createLocks: [
      "locks",
      { ...locks, ...Object.fromEntries(methodsOf(lease).map((name) => [name, lease[name]])) },
    ],
    fenced: ["fenced", sdk.fenced(lease)],
    rateLimiter: ["rate-limiters", objects.rateLimiter(locks, "a", { limit: 1, per: "1s" })],
    latch: ["latches", objects.latch(locks, "a", { count: 1 })],
    counter: ["counters", objects.counter(locks, "a")],
    bloomFilter: ["bloom-filters", objects.bloomFilter(locks, "a", { capacity: 10, errorRate: 0.1 })],
    mapCache: ["map-caches", objects.mapCache(locks, "a")],
    topic: ["topics", objects.topic(locks, "a")],
    inventory: ["inventory", objects.inventory(locks, "a", { stock: 1 })],
    cart: ["cart", objects.cart([{ from: objects.inventory(locks, "a") }])],
    redisMetrics: ["metrics", metrics.redisMetrics({ redis: site.client() })],
  };
  const tx = ["transactions", await sdk.transaction(locks, "b", (tx) => ({ ...tx }))];
  const functions = Object.keys({ ...sdk, ...http, ...objects, ...metrics }).filter((name) =>
    /^[a-z]/.test(name),
  );
  return [
    ...functions.filter((name) => !(name in made)),
    ...[...Object.values(made), tx].flatMap(([group, object]) =>
      methodsOf(object).map((name) => `${group}.${name}`),
    ),
  ];
}

test("every public call has a route, or a reason to have none", async () => {
  const calls = await publicCalls();
  const routeOf = (call) =>
    ROUTES[call] ?? call.replace(".", "/").replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`);
  const isServed = (call) => new URL(routeOf(call), "http://api/v1/").pathname in document.paths;
  expect(calls.filter((call) => !isServed(call)).sort()).toEqual(Object.keys(REASONS).sort());
  expect(calls).toEqual(expect.arrayContaining(Object.keys(ROUTES)));
});

test("Redocly's default rules find nothing in the document", async () => {
  const config = await createConfig({ extends: ["recommended"] });
  const lint = async (each) =>
    (await lintFromString({ source: JSON.stringify(each), config })).map(({ ruleId }) => ruleId);
  expect(await lint(document)).toEqual([]);
  expect(await lint({ ...document, servers: [] })).toEqual(["no-empty-servers"]);
});

function sampleOf(schema) {
  const type = [schema.type ?? schema.anyOf?.[0].type].flat()[0];
  return schema.enum?.[0] ?? { array: [], boolean: true, number: 1, integer: 1 }[type] ?? "1";
}

// A null that stood for "left out" would here skip a guard, or give back everything.
const isNullUnsafe = (path, name) =>
  ["once", "stock", "keep"].includes(name) || (path === "/v1/rate-limiters/refund" && name === "permits");

test("the server needs the fields that the document requires, and takes null for the others", async () => {
  // With no database, a body that passes the schema gets 503, or is not sent to Redis.
  const fieldAtFault = async (path, body) =>
    (await post(path, body, { API_KEY: "other", ADMIN_KEY: API_KEY })).body.field;
  for (const path of OPERATIONS) {
    const { properties, required = [] } = bodyOf(path);
    const least = Object.fromEntries(required.map((name) => [name, sampleOf(properties[name])]));
    expect(await fieldAtFault(path, least), path).toBeUndefined();
    for (const name of Object.keys(properties)) {
      const isRequired = required.includes(name);
      const isRefused = isRequired || isNullUnsafe(path, name);
      const body = { ...least, [name]: isRequired ? undefined : null };
      expect(await fieldAtFault(path, body), `${path} ${name}`).toBe(isRefused ? name : undefined);
    }
  }
  expect(bodyOf("/v1/topics/publish").required).toContain("value");
  expect(bodyOf("/v1/locks/acquire").properties.mode.enum).toEqual(["write", "read", null]);
});

test("on Node.js the settings come from process.env, unless the bindings have a key of their own", async () => {
  const site = await startSite();
  onTestFinished(() => vi.unstubAllEnvs());
  const settings = { ...site.env, API_KEY, EDGELOCK_PREFIX: "shop", DATA_PREFIXES: "app:" };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  const begin = (keys, bindings) => post("/v1/transactions/begin", { keys }, bindings);
  expect(await begin("app:a")).toMatchObject({ status: 200 });
  expect(await begin("app:b", { incoming: {}, outgoing: {} })).toMatchObject({ status: 200 });
  expect((await site.locks({ prefix: "shop" }).list()).locks).toHaveLength(2);
  expect(await begin("app:c", { API_KEY })).toMatchObject({ status: 403 });
  expect(await post("/v1/metrics/read", {})).toMatchObject({ status: 200 });
});
