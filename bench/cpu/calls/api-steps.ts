/** Requests to the HTTP API, in orders in which they succeed. */
import { Hono } from "hono";
import type { Workloads } from "../serve.js";
import { customers, keysOf } from "./inputs.js";

/** `handle` names a field of an earlier answer to send back. */
type Step = [path: string, body: object, handle?: string];

export const KEYS = { API_KEY: "a key for the benchmark", ADMIN_KEY: "another key for the benchmark" };
const LARGE = customers(800);

export const requestFor = ([path, body, handle]: Step, earlier: Record<string, unknown> = {}): Request =>
  new Request(`https://api.example/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${KEYS.ADMIN_KEY}`, "content-type": "application/json" },
    body: JSON.stringify(handle ? { ...body, [handle]: earlier[handle] } : body),
  });

/** Operations on one object, each with the fields that it adds to those that name the object. */
const on = (group: string, shared: object, operations: Record<string, object>): Step[] =>
  Object.entries(operations).map(([operation, own]) => [`${group}/${operation}`, { ...shared, ...own }]);

export const API_STEPS: Record<string, (name: string) => Step[]> = {
  "API: acquire, release": (name) => [
    ["locks/acquire", { name }],
    ["locks/release", {}, "lease"],
  ],
  "API: a lease's other operations": (name) => [
    ["locks/acquire", { name }],
    ["locks/checkpoint", {}, "lease"],
    ["locks/hand-off", {}, "lease"],
    ["locks/resume", {}, "ticket"],
    ["locks/downgrade", {}, "lease"],
    ["locks/force-release", { name }, "token"],
  ],
  "API: inspect, list": (name) => on("locks", {}, { inspect: { name }, list: { prefix: name } }),
  "API: claim, complete": (key) => [
    ["guards/claim", { key }],
    ["guards/complete", { value: 1 }, "claim"],
  ],
  "API: claim, complete, 100 KB": (key) => [
    ["guards/claim", { key }],
    ["guards/complete", { value: LARGE }, "claim"],
  ],
  "API: a guard's other operations": (key) => [
    ["guards/claim", { key }],
    ["guards/fail", {}, "claim"],
    ...on("guards", { key }, { peek: {}, forget: {}, invalidate: {} }),
  ],
  "API: rate limiter": (name) => {
    const limiter = { name, limit: 9, per: "1min" };
    return [
      ...on("rate-limiters", limiter, { "try-acquire": {}, acquire: {} }),
      ["rate-limiters/refund", limiter, "grant"],
      ...on("rate-limiters", limiter, { peek: {}, reset: {} }),
    ];
  },
  "API: latch": (name) => on("latches", { name, count: 1 }, { "count-down": { id: "a" }, wait: {} }),
  "API: counter": (name) =>
    on(
      "counters",
      { name },
      { set: { value: 1 }, add: {}, "compare-and-set": { expected: 2, value: 3 }, get: {} },
    ),
  "API: Bloom filter, 100 items": (id) =>
    on(
      "bloom-filters",
      { name: "bloom", capacity: 10_000, errorRate: 0.01, items: keysOf(id, 100) },
      { add: {}, has: {} },
    ),
  "API: map cache": (name) =>
    on(
      "map-caches",
      { name },
      { set: { key: "a", value: 1 }, get: { key: "a" }, size: {}, entries: {}, delete: { key: "a" } },
    ),
  "API: topic": (name) => on("topics", { name }, { publish: { value: 1 }, read: {} }),
  "API: inventory": (name) => [
    ...on("inventory", { name, stock: 9, id: "a" }, { reserve: {}, confirm: {}, refund: {}, cancel: {} }),
    ...on("inventory", { name }, { peek: { stock: 9 }, inspect: {}, clear: { stock: 9 } }),
  ],
};

const bareApp = new Hono().post("*", (c) => c.req.json().then(() => c.json({})));

/** Only their bare sides, which need none of the API's modules. */
export const BARE_API: Workloads = Object.fromEntries(
  Object.entries(API_STEPS).map(([name, stepsFor]) => [
    name,
    {
      call: () => Promise.reject(new Error("The API is in another bundle.")),
      async bare({ id }) {
        for (const step of stepsFor(id)) await (await bareApp.fetch(requestFor(step))).json();
        return name.endsWith("100 KB") ? LARGE : 1;
      },
    },
  ]),
);
