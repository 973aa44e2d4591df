import { Decimal } from "decimal.js";
import { createLocks } from "edgelock";
import { SuperJSON } from "superjson";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid, range, sleep } from "../support/helpers.js";

const CACHED = { cacheFor: "1min" };
const order = () => ({ lines: [{ total: new Decimal("19.99") }] });
class Money {}
const unstorable = () => ({ lines: [{ total: new Money() }] });
const NAMES_FIELD_AND_CURE = {
  ...invalid("value"),
  message: expect.stringMatching(/`value\.lines\[0\]\.total`.*Money.*`codec`/),
};
const errorsOf = (site) => site.events.filter(({ type }) => type === "error").map(({ error }) => error);

async function missAndHit(locks, value, options) {
  const get = (load) => locks.singleFlight("k", load, { ...CACHED, ...options });
  return { miss: await get(() => value), hit: await get(expect.unreachable) };
}

describe("a value that cannot be stored", () => {
  test("is an event of `once`, which names the field and the cure", async () => {
    const { site, locks } = await setUpSimulated();
    expect(await locks.once("k", unstorable)).toEqual({ status: "ran", value: unstorable() });
    expect(await locks.once("k", unstorable)).toEqual({ status: "done" });
    expect(errorsOf(site)).toMatchObject([NAMES_FIELD_AND_CURE]);
  });

  test("is the same error for the loader of `singleFlight` and for its waiter", async () => {
    const { locks } = await setUpSimulated();
    const get = () => failure(locks.singleFlight("k", () => sleep(100, unstorable()), CACHED));
    expect(await Promise.all([get(), get()])).toMatchObject([NAMES_FIELD_AND_CURE, NAMES_FIELD_AND_CURE]);
  });

  test.each([undefined, JSON])("is no error if it is a response or a stream (%#)", async (codec) => {
    const { site, locks } = await setUpSimulated({ codec });
    const works = [
      () => new Response("body"),
      () => new Response(null, { status: 204 }),
      () => locks.once("inner", () => new Response(null)),
      () => locks.onceEach(["item"], () => new Response("body")),
      () => new Blob(["text"]).stream(),
    ];
    for (const [index, work] of works.entries()) {
      const { value } = await locks.once(["k", index], work);
      if (value instanceof ReadableStream) await new Response(value).text();
      expect(await locks.once(["k", index], expect.unreachable)).toEqual({ status: "done" });
    }
    expect(errorsOf(site)).toEqual([]);
  });

  test("is refused for its size without being read to its end", async () => {
    const { locks } = await setUpSimulated();
    const unread = Object.defineProperty({}, "field", { enumerable: true, get: expect.unreachable });
    const large = [Buffer.alloc(50e6), "x".repeat(50e6), range(1200).map((n) => `${n}`.padEnd(1000))];
    for (const [index, part] of large.entries()) {
      const error = await failure(locks.singleFlight(["k", index], () => [part, unread], CACHED));
      expect(error.message).toContain("over 1 MiB");
    }
  });
});

describe.each([
  { stored: "as JSON", at: 5 },
  { stored: "with a Date", at: new Date(5) },
])("a value that is stored $stored", ({ at }) => {
  test("reads alike on a miss and a hit, without symbol keys or hidden properties", async () => {
    const { locks } = await setUpSimulated();
    class Rows extends Array {
      count = 1;
    }
    const row = Object.defineProperty({ at, [Symbol("tag")]: () => {} }, "hidden", { value: 1 });
    const { miss, hit } = await missAndHit(locks, Rows.of(row));
    expect(miss).toStrictEqual([{ at }]);
    expect(hit).toStrictEqual([{ at }]);
    expect(miss[0].hidden).toBeUndefined();
  });

  test("keeps -0", async () => {
    const { locks } = await setUpSimulated();
    expect((await missAndHit(locks, [at, -0])).hit).toEqual([at, -0]);
  });
});

describe("an instance with a `toJSON`", () => {
  test("is stored as that, wherever it is, beside the types that are kept", async () => {
    const { locks } = await setUpSimulated();
    const kept = { at: new Date(5), url: new URL("https://example.com/"), bytes: Buffer.from("a") };
    const around = (price) => ({
      price,
      list: [price],
      set: new Set([price]),
      map: new Map([[price, price]]),
    });
    await locks.once("k", () => ({ ...kept, ...around(new Decimal("19.99")) }));
    expect((await locks.once("k", expect.unreachable)).value).toEqual({ ...kept, ...around("19.99") });
    expect(await missAndHit(locks, new Decimal("1.5"))).toEqual({ miss: "1.5", hit: "1.5" });
  });

  class Endless {
    toJSON() {
      return { next: new Endless() };
    }
  }
  test.each([
    ["is an error", Object.assign(new Error("no"), { toJSON: () => ({ token: "secret" }) })],
    ["throws from it", Object.assign(new Money(), { toJSON: () => JSON.parse("{") })],
    ["never ends", new Endless()],
  ])("is not stored if it %s, and the work is still recorded", async (_, part) => {
    const { locks } = await setUpSimulated();
    await locks.once("k", () => ({ part }));
    expect(await locks.once("k", expect.unreachable)).toEqual({ status: "done" });
  });
});

describe("a codec", () => {
  const codec = new SuperJSON();
  codec.registerCustom(
    { isApplicable: Decimal.isDecimal, serialize: String, deserialize: (text) => new Decimal(text) },
    "decimal",
  );

  test("on the client serves every guard, and `peek`", async () => {
    const { locks } = await setUpSimulated({ codec });
    const replayed = { status: "replayed", value: order() };
    expect((await locks.onceEach(["k", "k"], order))[1]).toEqual(replayed);
    expect(await locks.once("k", expect.unreachable)).toEqual(replayed);
    expect((await locks.peek("k")).value).toEqual(order());
    expect((await missAndHit(locks, order())).hit).toEqual(order());
  });

  test("on the call wins, and a miss has passed through it too", async () => {
    const { locks } = await setUpSimulated({ codec });
    const plain = { lines: [{ total: "19.99" }] };
    expect(await missAndHit(locks, order(), { codec: JSON })).toEqual({ miss: plain, hit: plain });
    expect((await locks.peek("k", { kind: "singleFlight", codec: JSON })).value).toEqual(plain);
  });

  test("may write any text, and is not asked about `undefined` or a value stored without it", async () => {
    const { site, locks } = await setUpSimulated({ codec: { stringify: String, parse: String } });
    await site.locks().once("before", () => 7);
    await locks.once("nothing", () => {});
    await locks.once("lines", () => "a\n\ud800\n");
    await locks.once("empty", () => "");
    const results = await locks.onceEach(["before", "nothing", "lines", "empty"], expect.unreachable);
    expect(results).toEqual(
      [7, undefined, "a\n\ud800\n", ""].map((value) => ({ status: "replayed", value })),
    );
  });

  test("that is missing or fails never gives a wrong value or a second run", async () => {
    const { site, locks } = await setUpSimulated();
    await locks.once("k", order, { codec });
    await missAndHit(locks, order(), { codec });
    const failing = { stringify: () => Promise.resolve(""), parse: () => JSON.parse("") };
    for (const other of [undefined, failing]) {
      expect(await locks.once("k", expect.unreachable, { codec: other })).toEqual({ status: "done" });
      expect(await failure(missAndHit(locks, 1, { codec: other }))).toMatchObject(invalid("codec"));
    }
    await locks.once("unstored", order, { codec: failing });
    expect(await locks.once("unstored", expect.unreachable)).toEqual({ status: "done" });
    expect(errorsOf(site)).toMatchObject([invalid("codec"), invalid("codec"), invalid("value")]);
  });

  test("is checked before anything runs", async () => {
    const { locks } = await setUpSimulated();
    expect(() => createLocks({ codec: "json" })).toThrow("`stringify` and `parse`");
    expect(await failure(locks.once("k", expect.unreachable, { codec: {} }))).toMatchObject(invalid("codec"));
  });
});
