import { once } from "node:events";
import { createServer } from "node:http";
import { timerHeartbeat } from "edgelock";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import {
  aborted,
  gate,
  holdersOf,
  lostBecause,
  RUNNING,
  range,
  sleep,
  untilFree,
} from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { setUp } from "../support/site.js";
import { bytes, counting, OUTPUTS, readAll, streamOf } from "../support/sources.js";

async function* endless() {
  for (;;) yield new Uint8Array(300_000);
}

/** A URL on loopback, for the current test. */
async function serve(answer) {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

describe.each(OUTPUTS)("$form", ({ wrap, chunks }) => {
  test.each(KINDS)("is returned at once, and keeps a $kind lock until its end", async (kind) => {
    const { within, rivalTries, clock } = await setUpKind(kind, { simulated: true });
    const reading = readAll(chunks(await within(() => wrap(counting(5, 20_000)))));
    expect(clock.now()).toBeLessThan(100);
    await sleep(90_000);
    expect(await rivalTries()).toBeNull();
    expect(await reading).toEqual({ text: "01234" });
    expect(await rivalTries()).not.toBeNull();
  });

  test("gives a late reader its chunks before its source's error", async () => {
    const { locks } = await setUpSimulated();
    const error = new Error("the model failed");
    const output = await locks.withLock("a", () =>
      wrap(
        (async function* () {
          yield* counting(2);
          throw error;
        })(),
      ),
    );
    await sleep(5000);
    const read = await readAll(chunks(output));
    expect(read.text).toBe("01");
    expect(read.error).toBe(error);
  });

  test.each([
    ["runs out", { ttl: "2500ms" }, 100, "lapsed"],
    ["is forced, as a renewal finds", {}, 100, "forced"],
    ["is forced, as only the release finds", {}, 3, "forced"],
  ])("fails if the lease %s", async (_, options, count, reason) => {
    const { locks } = await setUpSimulated();
    const output = await locks.withLock("a", () => wrap(counting(count)), options);
    const [{ token }] = await holdersOf(locks, "a");
    if (reason === "forced") await locks.forceRelease("a", { token });
    expect((await readAll(chunks(output))).error).toMatchObject(lostBecause(reason));
  });

  test("a cancel aborts the signal, and releases once the source has cleaned up", async () => {
    const { locks } = await setUpSimulated();
    let seen;
    async function* source(signal) {
      try {
        yield* counting(100);
      } finally {
        seen = [signal.aborted, (await sleep(500).then(() => holdersOf(locks, "a"))).length];
      }
    }
    for await (const _ of chunks(await locks.withLock("a", ({ signal }) => wrap(source(signal))))) break;
    expect(seen).toEqual([true, 1]);
    expect(await holdersOf(locks, "a")).toEqual([]);
  });

  test.each([
    ["the default lease", {}],
    ["a heartbeat", { ttl: "30s", heartbeat: timerHeartbeat() }],
  ])("that nobody pulls is not renewed by %s, but one with a slow reader is", async (_, options) => {
    const { locks } = await setUpSimulated(options);
    const unread = await locks.withLock("unread", () => wrap(endless()));
    const slow = chunks(await locks.withLock("slow", () => wrap(endless())));
    for (const _ of range(3)) await slow.next().then(() => sleep(18_000));
    expect(await holdersOf(locks, "unread")).toEqual([]);
    expect((await readAll(chunks(unread))).error).toMatchObject(lostBecause("lapsed"));
    await slow.return();
    expect(await holdersOf(locks, "slow")).toEqual([]);
  });

  test("from a nested call keeps its turn, and may itself re-enter", async () => {
    const { site, locks } = await setUpSimulated({ reenter: true });
    async function* source() {
      yield* counting(2);
      yield await locks.withLock("a", () => bytes("!"));
    }
    let sibling;
    const output = await locks.withLock("a", async () => {
      const nested = await locks.withLock("a", () => wrap(source()));
      sibling = locks.withLock("a", () => Date.now());
      return nested;
    });
    const returnedAt = Date.now();
    expect(await readAll(chunks(output))).toEqual({ text: "01!" });
    expect((await sibling) - returnedAt).toBeGreaterThan(1900);
    await untilFree(locks, "a");
    expect(site.count("acquire")).toBe(1);
  });

  test("goes on unprotected, and whole, if its holder releases early", async () => {
    const { locks } = await setUpSimulated();
    async function* source(lease) {
      yield* counting(1);
      await lease.release();
      yield bytes(String((await holdersOf(locks, "a")).length));
    }
    expect(await readAll(chunks(await locks.withLock("a", (lease) => wrap(source(lease)))))).toEqual({
      text: "00",
    });
  });
});

test("five event streams under a limit of 2 run two at a time, with their status and headers", async () => {
  const { locks } = await setUpSimulated();
  let [running, most] = [0, 0];
  async function* events() {
    most = Math.max(most, ++running);
    yield* counting(3, 500);
    running--;
  }
  const init = {
    status: 201,
    headers: [
      ["set-cookie", "a=1"],
      ["set-cookie", "b=2"],
    ],
  };
  const answers = range(5).map(async () => {
    const response = await locks.withLock("chat", () => new Response(streamOf(events()), init), { limit: 2 });
    return [response.status, response.headers.getSetCookie(), await response.text()];
  });
  expect(await Promise.all(answers)).toEqual(Array(5).fill([201, ["a=1", "b=2"], "012"]));
  expect(most).toBe(2);
});

test("a complete Response comes back as the same object, with the lock released", async () => {
  const { locks } = await setUp();
  for (const body of ["{}", null, "x".repeat(3_000_000)]) {
    const response = new Response(body);
    expect(await locks.withLock("a", () => response)).toBe(response);
    expect(await holdersOf(locks, "a")).toEqual([]);
    expect(await response.text()).toBe(body ?? "");
  }
});

test("a body that nobody reads is read ahead and frees the lock, but a generator is never run ahead", async () => {
  const { locks } = await setUpSimulated();
  const response = await locks.withLock("a", () => new Response(streamOf(counting(3))));
  let hasStarted = false;
  const generator = await locks.withLock("b", async function* () {
    hasStarted = true;
    yield 1;
  });
  await sleep(3100);
  expect(await holdersOf(locks, "a")).toEqual([]);
  expect(await response.text()).toBe("012");
  await generator.return();
  expect([hasStarted, await holdersOf(locks, "b")]).toEqual([false, []]);
});

test.each([25_000, 29_000])("a generator's consumer may take %i ms over each item", async (ms) => {
  const { locks } = await setUpSimulated();
  const items = [];
  // The first item comes 6 s into the lease, when what is left of it is too short for the consumer.
  for await (const item of await locks.withLock("a", () => counting(4, 6000))) {
    await sleep(ms);
    expect(await locks.tryAcquire("a"), `a rival during item ${items.length}`).toBeNull();
    items.push(item);
  }
  expect(items).toHaveLength(4);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("on Workers, a guard records an ignored stream before its invocation is ended", async () => {
  const { locks } = await setUpSimulated();
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" });
  await locks.once("k", () => streamOf(counting(1000)));
  await sleep(25_000);
  expect(await locks.peek("k")).toMatchObject({ status: "done" });
});

test("under once, a stream that is ignored past its read-ahead ends as done", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("k", () => streamOf(endless()));
  expect(await locks.once("k", () => "again")).toEqual(RUNNING);
  await sleep(120_000);
  expect(await locks.once("k", () => "again")).toEqual({ status: "done" });
});

test("a source that never waits is read only about 1 MiB ahead", async () => {
  const { locks } = await setUp();
  let produced = 0;
  const pull = (controller) => controller.enqueue(new Uint8Array(1024).fill(produced++));
  const { body } = await locks.withLock("a", () => new Response(new ReadableStream({ pull })));
  expect(await holdersOf(locks, "a")).toHaveLength(1);
  expect(produced).toBeLessThan(1100);
  await body.cancel();
});

test.each([0, 30])(
  "a response fetched with the lease's signal arrives whole, if it ends %i ms later",
  async (ms) => {
    const { locks } = await setUp();
    const url = await serve((response) =>
      ms ? response.write("a") && sleep(ms).then(() => response.end("b")) : response.end("ab"),
    );
    let signal;
    const response = await locks.withLock("a", (lease) => {
      signal = lease.signal;
      return fetch(url, { signal }).then((fetched) => sleep(5, fetched));
    });
    await aborted(signal);
    expect([response.url, await response.text()]).toEqual([url, "ab"]);
  },
);

test("under once, a response fetched with the lease's signal arrives whole, and is done only then", async () => {
  const { locks } = await setUp();
  const mayEnd = gate();
  const url = await serve((response) => {
    response.write("a");
    mayEnd.opened.then(() => response.end("b"));
  });
  const ask = () => locks.once("k", ({ signal }) => fetch(url, { signal }));
  const { value: response } = await ask();
  expect(await ask(), "a duplicate meanwhile").toEqual(RUNNING);
  mayEnd.open();
  expect(await response.text()).toBe("ab");
  expect(await ask(), "a duplicate afterwards").toEqual({ status: "done" });
});
