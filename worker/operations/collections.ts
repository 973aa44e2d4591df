/** The objects that hold items: the Bloom filter, the map cache and the topic. */
import { z } from "@hono/zod-openapi";
import { bloomFilter, mapCache, topic } from "../../src/objects/index.js";
import { confirming, type Operation, operation } from "../operation.js";
import {
  DataValue,
  Named,
  numberOrText,
  period,
  position,
  VALUE_BODY_KIB,
  Value,
  wholeNumber,
} from "../schemas.js";

const BloomItems = Named.extend({
  capacity: wholeNumber("How many items the filter is to hold."),
  errorRate: numberOrText("must be a fraction").describe(
    "The share of false positives at capacity, such as 0.03.",
  ),
  items: z.array(numberOrText("must be a list of strings or whole numbers")).describe("Up to 10,000."),
});

const Entry = Named.extend({ key: z.string() });
const cursor = position("Absent on the first request and on the last page.");

export const collectionOperations: Operation[] = [
  operation({
    path: "/v1/bloom-filters/add",
    summary: "Add items to a Bloom filter",
    body: BloomItems,
    reply: z.object({ added: z.array(z.boolean()).describe("True for each item that was certainly new.") }),
    takesIdempotencyKey: true,
    mostBodyKib: VALUE_BODY_KIB,
    run: async ({ name, items, ...options }, { locks }) => ({
      added: await bloomFilter(locks, name, options).add(items),
    }),
  }),
  operation({
    path: "/v1/bloom-filters/has",
    summary: "Look items up in a Bloom filter",
    body: BloomItems,
    reply: z.object({
      has: z.array(z.boolean()).describe("False for each item that was certainly never added."),
    }),
    mostBodyKib: VALUE_BODY_KIB,
    run: async ({ name, items, ...options }, { locks }) => ({
      has: await bloomFilter(locks, name, options).has(items),
    }),
  }),
  operation({
    path: "/v1/map-caches/get",
    summary: "Read an entry. The reply has no `value` if there is none",
    body: Entry,
    reply: z.object({ value: Value.optional() }),
    run: async (body, { locks }) => ({ value: await mapCache(locks, body.name).get(body.key) }),
  }),
  confirming("set", {
    path: "/v1/map-caches/set",
    summary: "Write an entry",
    body: Entry.extend({
      value: DataValue,
      ttl: period("How long it lasts, by default for good.").optional(),
    }),
    takesIdempotencyKey: true,
    mostBodyKib: VALUE_BODY_KIB,
    run: async ({ name, key, value, ttl }, { locks }) => mapCache(locks, name).set(key, value, { ttl }),
  }),
  operation({
    path: "/v1/map-caches/delete",
    summary: "Remove an entry",
    body: Entry,
    reply: z.object({ deleted: z.boolean() }),
    takesIdempotencyKey: true,
    run: async (body, { locks }) => ({ deleted: await mapCache(locks, body.name).delete(body.key) }),
  }),
  operation({
    path: "/v1/map-caches/size",
    summary: "Count the live entries",
    body: Named,
    reply: z.object({ size: z.int() }),
    run: async (body, { locks }) => ({ size: await mapCache(locks, body.name).size() }),
  }),
  operation({
    path: "/v1/map-caches/entries",
    summary: "List the live entries, a page at a time",
    body: Named.extend({ cursor }),
    reply: z.object({ entries: z.array(z.object({ key: z.string(), value: Value.optional() })), cursor }),
    run: ({ name, ...options }, { locks }) => mapCache(locks, name).entries(options),
  }),
  operation({
    path: "/v1/topics/publish",
    summary: "Append a message to a topic",
    body: Named.extend({
      value: DataValue,
      retain: wholeNumber("How many messages to keep. By default as before, or 1,000.").optional(),
    }),
    reply: z.object({ id: z.string() }),
    takesIdempotencyKey: true,
    mostBodyKib: VALUE_BODY_KIB,
    run: async ({ name, value, retain }, { locks }) => ({
      id: await topic(locks, name, { retain }).publish(value),
    }),
  }),
  operation({
    path: "/v1/topics/read",
    summary: "Read a topic's next messages",
    body: Named.extend({
      after: position("The id of the last message read. Without it, from the oldest."),
      limit: wholeNumber("The most messages, by default 1,000.").optional(),
    }),
    reply: z.object({ messages: z.array(z.object({ id: z.string(), value: Value.optional() })) }),
    problems: ["gone"],
    run: async ({ name, ...options }, { locks }) => ({ messages: await topic(locks, name).read(options) }),
  }),
];
