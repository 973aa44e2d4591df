/** Every way in which a TCP client delivers a command that its caller has given up on. */
import { createLocks } from "edgelock";
import { counter } from "edgelock/objects";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { failure, holdersOf, sleep, UNAVAILABLE, until } from "../support/helpers.js";
import { clientOf, LIBRARIES, startNode, startRelay } from "./clients.js";

const NEVER_GIVING_UP = {
  ioredis: { maxRetriesPerRequest: null, retryStrategy: () => 20 },
  "node-redis": { commandOptions: { timeout: 0 }, socket: { reconnectStrategy: 20 } },
};

/** Redis knows the scripts and the client knows Redis's time, so only its deadline can stop a late script. */
async function warmedUp(library) {
  const node = await startNode();
  const relay = await startRelay(node);
  const redis = await clientOf(library, relay.url, NEVER_GIVING_UP[library]);
  const locks = createLocks({ redis });
  await counter(locks, "n").add();
  await locks.withLock("a", () => {});
  return { node, relay, redis, locks, hasty: createLocks({ redis, timeout: 50 }) };
}

const FAULTS = {
  "waits in the offline queue": ({ relay }) => relay.cut(),
  "waits on the way": ({ relay }) => relay.holdCommands(),
  "waits in a frozen server": ({ node }) => node.freeze(),
};

describe.for(LIBRARIES)("%s", (library) => {
  test.for(Object.keys(FAULTS))("a step that %s past its timeout changes nothing", async (fault) => {
    const setting = await warmedUp(library);
    const { node, relay, redis, locks, hasty } = setting;
    FAULTS[fault](setting);
    expect(await failure(counter(hasty, "n").add())).toMatchObject(UNAVAILABLE);
    expect(await failure(hasty.acquire("a"))).toMatchObject(UNAVAILABLE);
    await sleep(50);
    node.thaw();
    relay.heal();
    await until(() => redis.ping());
    expect(await counter(locks, "n").get()).toBe(1);
    expect(await holdersOf(locks, "a")).toEqual([]);
  });

  test("a change that is sent again after its receipt has gone is not repeated", async () => {
    const { node, relay, redis, locks } = await warmedUp(library);
    relay.holdReplies();
    const adding = failure(counter(createLocks({ redis, timeout: 500 }), "n").add());
    await until(async () => expect(await node.command("GET", "edgelock:counter:{n}")).toBe("2"));
    relay.cut();
    await adding;
    await sleep(50);
    await node.command("DEL", ...(await node.command("KEYS", "*:receipt:*")));
    relay.heal();
    await until(() => redis.ping());
    expect(await counter(locks, "n").get()).toBe(2);
  });

  test("a change whose connection breaks before the reply counts once", async () => {
    const { node, relay, locks } = await warmedUp(library);
    relay.holdReplies();
    const adding = counter(locks, "n").add();
    await until(async () => expect(await node.command("GET", "edgelock:counter:{n}")).toBe("2"));
    relay.cut();
    relay.heal();
    expect(await adding).toBe(2);
    expect(await counter(locks, "n").get()).toBe(2);
  });
});

function shiftLocalClock(ms) {
  const now = performance.now.bind(performance);
  const spy = vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => spy.mockRestore());
  return () => spy.mockRestore();
}

test("calls go on when Redis's clock gets ahead of the local one", async () => {
  const shiftBack = shiftLocalClock(3_600_000);
  const { locks } = await warmedUp("ioredis");
  shiftBack();
  expect(await counter(locks, "n").add()).toBe(2);
});

test("a late step is still refused after Redis's clock has fallen behind the local one", async () => {
  const { relay, redis, locks, hasty } = await warmedUp("ioredis");
  shiftLocalClock(3_600_000);
  await counter(locks, "n").get();
  relay.holdCommands();
  await failure(counter(hasty, "n").add());
  await sleep(50);
  relay.heal();
  await redis.ping();
  expect(await counter(locks, "n").get()).toBe(1);
});
