/** Records with the parts that were added to format 1, as a published build wrote them. Never edit the fixture. */
import { idempotencyGuard } from "edgelock/http";
import { redisMetrics } from "edgelock/metrics";
import { latch, mapCache, rateLimiter, topic } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { carriedEither } from "../../src/guards/carried.js";
import { clientOf } from "../../src/locks/create-locks.js";
import { fencedWrite } from "../../src/redis/scripts/data.generated.js";
import { scriptFor } from "../../tooling/scripts.js";
import { failure, holdersOf } from "../support/helpers.js";
import { tellingTime } from "../support/script-time.js";
import { hasDefaultTtl, restore } from "./restore.js";
import { order, RICH_VALUE } from "./sample.js";
import fixture from "./v1-extended.json";

const never = expect.unreachable;
const CACHED = { cacheFor: "1h" };
const PAST_EVERY_LEASE_MS = 31_000;

/** Runs a request's script at the stage's time. */
const execOn =
  ({ site, stage }) =>
  ([, reference, ...rest]) => {
    const engine = tellingTime(
      (command) => site.command(...command),
      () => stage.now,
    );
    return engine(["EVAL", scriptFor(reference).parts.join(""), ...rest]);
  };

describe("locks", () => {
  test("a multi-lock has its names and label, and its handle renews and frees it", async () => {
    const { locks } = await restore(fixture);
    expect(await holdersOf(locks, "b 2")).toMatchObject([{ names: ["a", "b 2"], label: "move; 1" }]);
    await carriedEither(clientOf(locks), fixture.lease).extend({ ttlMs: 60_000 });
    expect(await holdersOf(locks, "a")).toMatchObject([{ remainingMs: 60_000 }]);
    await carriedEither(clientOf(locks), fixture.lease).release();
    expect(await locks.tryAcquire(["a", "b 2"])).not.toBeNull();
  });

  test("a ticket resumes, and its ttl is still the default", async () => {
    const { locks } = await restore(fixture);
    expect(await locks.tryAcquire("parked")).toBeNull();
    const lease = await locks.resume(fixture.ticket);
    expect(hasDefaultTtl(await lease.handOff())).toBe(true);
  });

  test("the smaller of two holders' limits binds", async () => {
    const { locks } = await restore(fixture);
    expect(await holdersOf(locks, "pool")).toHaveLength(2);
    expect(await locks.tryAcquire("pool", { limit: 5 })).toBeNull();
  });

  test("a pace goes on from its samples", async () => {
    const { site, stage, locks } = await restore(fixture);
    const lease = await locks.acquire("paced");
    stage.now += 60;
    await lease.release();
    expect(await site.command("GET", "edgelock:lock:{paced}")).toContain(" 50.0 15.0 60 2\n");
  });

  test("a late copy of a fenced write does not undo the one after it", async () => {
    const restored = await restore(fixture);
    // The script has since gained `grace_ms`, before its last three arguments and the nonce.
    const late = ["EVALSHA", fencedWrite.sha, ...fixture.firstFencedWrite.toSpliced(-4, 0, "0")];
    expect(await execOn(restored)(late)).toBe("overtaken");
    expect(await restored.site.command("GET", "stock")).toBe("2");
  });
});

describe("guards", () => {
  const send = (locks, request) =>
    idempotencyGuard(locks, { scope: () => "u1", name: "orders" }, never)(request);

  test("once replays a rich value and a redirect", async () => {
    const { locks } = await restore(fixture);
    expect(await locks.once("rich", never)).toEqual({ status: "replayed", value: RICH_VALUE });
    const redirect = await failure(locks.once("redirect", never));
    expect(redirect.status).toBe(303);
    expect(redirect.headers.get("location")).toBe("https://shop.example/7");
  });

  test("a running claim has its label", async () => {
    const { locks } = await restore(fixture);
    expect(await locks.peek("running")).toMatchObject({ status: "running", label: "cron 1" });
  });

  test("a hidden value and a stale one are served, and an invalidated one is not", async () => {
    const { locks } = await restore(fixture);
    expect(await locks.singleFlight("rich", never, CACHED)).toEqual(RICH_VALUE);
    expect(await locks.singleFlight("stale", never, { ...CACHED, staleFor: "1h" })).toBe("old");
    expect(await locks.singleFlight("invalidated", () => "new", CACHED)).toBe("new");
  });

  test("a load after one that failed counts as the second try", async () => {
    const { site, locks } = await restore(fixture);
    await failure(locks.singleFlight("failed", () => Promise.reject(new Error("down")), CACHED));
    expect(await site.command("GET", "edgelock:flight:{failed}"), "its token has failed for good").toMatch(
      /@(\d+) 0 \1 /,
    );
  });

  test("a debounced run keeps out the next until its claim ends", async () => {
    const { stage, locks } = await restore(fixture);
    let hasLapsed = false;
    const next = locks.debounce("search", () => hasLapsed, { quietFor: "1s", wait: 0 });
    await expect.poll(() => stage.sent.length).toBeGreaterThan(1);
    stage.now += PAST_EVERY_LEASE_MS;
    hasLapsed = true;
    expect(await next).toEqual({ status: "ran", value: true });
  });

  test("a request is compared by what it means", async () => {
    const { locks } = await restore(fixture);
    expect(await (await send(locks, order("made", '{ "b": 2, "a": 1 }'))).text()).toBe("created");
    expect((await send(locks, order("made", '{"a":2}'))).status).toBe(422);
  });

  test("a provisional result counts only once its claim has run out", async () => {
    const { stage, locks } = await restore(fixture);
    expect((await send(locks, order("streaming", "{}"))).status).toBe(409);
    stage.now += PAST_EVERY_LEASE_MS;
    expect((await send(locks, order("streaming", "{}"))).status).toBe(410);
  });
});

describe("objects and metrics", () => {
  test("a latch knows the id that it has counted", async () => {
    const parts = latch((await restore(fixture)).locks, "export", { count: 2 });
    expect(await parts.countDown("part 1")).toEqual({ isLast: false, remaining: 1 });
    expect(await parts.countDown("part 2")).toEqual({ isLast: true, remaining: 0 });
  });

  test("a map has its entries, and goes on from their sizes", async () => {
    const { site, locks } = await restore(fixture);
    const carts = mapCache(locks, "carts");
    expect((await carts.entries()).entries).toEqual([
      { key: "u 1", value: { units: 2 } },
      { key: "u2", value: "brief" },
    ]);
    await carts.delete("u2");
    expect(await site.command("HGET", "edgelock:map:{carts}", "!bytes")).toBe("63");
  });

  test("a topic goes on from its retention and its ledger", async () => {
    const { site, locks } = await restore(fixture);
    await topic(locks, "news").publish({ n: 4 });
    expect(await topic(locks, "news").read()).toMatchObject([{ value: { n: 3 } }, { value: { n: 4 } }]);
    expect(await site.command("GET", "edgelock:topic:{news}:ledger")).toBe(`${fixture.now} 3;4 220`);
  });

  test("a rate limiter keeps a partial refund", async () => {
    const { locks } = await restore(fixture);
    expect(await rateLimiter(locks, "sms", { limit: 5, per: "1h" }).peek()).toMatchObject({ remaining: 2 });
  });

  test("metrics have their history by the minute", async () => {
    const exec = execOn(await restore(fixture));
    const { points } = await redisMetrics({ redis: { exec } }).series();
    expect(points.slice(-4).map(({ acquired }) => acquired)).toEqual([0, 1, 2, 3]);
  });
});
