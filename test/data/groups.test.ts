/** Transactions on the same keys that wait in one line share a grant and a commit, and only the speed shows it. */
import { AsyncLocalStorage } from "node:async_hooks";
import { timerHeartbeat, transaction } from "edgelock";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import {
  answer,
  delayReply,
  deliverTwice,
  hang,
  holdBack,
  loseReply,
  loseRequest,
  unavailable,
} from "../support/faults.js";
import { BUSY, failure, holdersOf, invalid, lostBecause, range, sleep } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";

const CONFLICT = { name: "ConflictError" };
const addOne = (tx) => tx.add("n", 1);

/** `together` starts calls that find the keys held, so that they all wait in the line and form one group. */
async function setUpLine(keys = "n") {
  const setting = await setUpSimulated({ roundTripMs: 20 });
  const { site, locks } = setting;
  function together(calls) {
    locks.withLock(keys, () => {});
    return calls.map((call) => {
      const [fn, options] = [call].flat();
      return transaction(locks, keys, fn, options).catch((error) => error);
    });
  }
  const outcomesOf = (calls) => Promise.all(together(calls));
  return { ...setting, together, outcomesOf, stored: (key = "n") => site.command("GET", key) };
}

test("1,000 at once all commit, in order, with rising tokens and few requests", async () => {
  const { site, locks, stored } = await setUpLine();
  const call = () => transaction(locks, "n", (tx) => ({ value: addOne(tx), token: tx.token }));
  const results = await Promise.all(range(1000).map(call));
  expect(results.map(({ value }) => value)).toEqual(range(1000).map((index) => index + 1));
  expect(results.filter(({ token }, index) => token <= results[index - 1]?.token)).toEqual([]);
  expect((await locks.acquire("n")).token).toBeGreaterThan(results.at(-1).token);
  expect(await stored()).toBe("1000");
  expect(site.requests.length).toBeLessThan(10);
});

test("each keeps its own context and events", async () => {
  const { site, locks } = await setUpLine();
  const context = new AsyncLocalStorage();
  const call = (who) =>
    context.run(who, () => transaction(locks, "n", (tx) => [context.getStore(), tx.token]));
  const results = await Promise.all(range(4).map(call));
  expect(results.map(([who]) => who)).toEqual(range(4));
  for (const [, token] of results) {
    const types = site.events.filter((event) => event.token === token).map(({ type }) => type);
    expect(types).toEqual(["acquired", "released"]);
  }
});

test("one that throws, or whose value is refused, undoes only its own writes", async () => {
  const { site, outcomesOf, stored } = await setUpLine();
  const thrown = new Error("declined");
  const throwing = (tx) => tx.add("n", 100) && Promise.reject(thrown);
  const unstorable = [(tx) => tx.add("n", 100) && (() => {}), { once: "k" }];
  expect(await outcomesOf([addOne, throwing, unstorable, addOne])).toMatchObject([
    1,
    thrown,
    invalid("value"),
    2,
  ]);
  expect(await stored()).toBe("2");
  expect(site.count("commit")).toBe(1);
});

test("one whose writes Redis refuses for their size fails alone", async () => {
  const { site, outcomesOf, stored } = await setUpLine(["n", "big"]);
  const tooLarge = answer(400, { error: "ERR max request size exceeded" });
  site.harm("commit", (forward, { body }) => (body.length > 100_000 ? tooLarge() : forward()), Infinity);
  const large = (tx) => tx.set("big", "x".repeat(200_000));
  expect(await outcomesOf([addOne, large, addOne])).toMatchObject([1, { reason: "refused" }, 2]);
  expect(await stored("big")).toBeNull();
});

test("a further hold that a member keeps also keeps out the members after it", async () => {
  const { locks, outcomesOf, clock } = await setUpLine();
  async function keepFurtherHold() {
    const further = await locks.withLock("n", (reenter) => locks.acquire("n", { reenter }), {
      reenter: true,
    });
    sleep(1000).then(further.release);
  }
  const [, enteredAt] = await outcomesOf([keepFurtherHold, clock.now]);
  expect(enteredAt).toBeGreaterThan(1000);
});

describe("once", () => {
  test("is checked for all before any runs, and duplicates inside the group count once", async () => {
    const { locks, outcomesOf, stored } = await setUpLine();
    await locks.once("done", () => "earlier");
    locks.once("running", hang);
    const keys = ["a", "done", "a", "running", "b", "a"];
    expect(await outcomesOf(keys.map((once) => [addOne, { once }]))).toMatchObject([
      1,
      "earlier",
      1,
      BUSY,
      2,
      1,
    ]);
    expect(await stored()).toBe("2");
  });

  test("lets a duplicate run if the first threw, and refuses one with another input", async () => {
    const { outcomesOf } = await setUpLine();
    const calls = [
      [() => JSON.parse("{"), { once: "k", input: 1 }],
      [addOne, { once: "k", input: 1 }],
      [addOne, { once: "k", input: 2 }],
    ];
    expect(await outcomesOf(calls)).toMatchObject([{ name: "SyntaxError" }, 1, invalid("input")]);
  });

  test("answers 500 duplicates in a few requests", async () => {
    const { site, locks } = await setUpLine();
    const call = () => transaction(locks, "n", addOne, { once: "k" });
    expect(await Promise.all(range(500).map(call))).toEqual(Array(500).fill(1));
    expect(site.requests.length).toBeLessThan(8);
  });

  test("that another takes before the commit costs only its own call, and those that read its writes", async () => {
    const { site, outcomesOf, stored } = await setUpLine(["n", "other"]);
    site.harm("commit", (forward) =>
      site
        .locks()
        .once("k", () => "elsewhere")
        .then(forward),
    );
    const calls = [addOne, [addOne, { once: "k" }], addOne, (tx) => tx.add("other", 5)];
    expect(await outcomesOf(calls)).toMatchObject([1, "elsewhere", CONFLICT, 5]);
    expect(await stored()).toBe("1");
  });

  test("with a record that cannot be read fails only its own call", async () => {
    const { site, outcomesOf } = await setUpLine();
    await site.command("SET", "edgelock:once:{bad}:result", "v9");
    const calls = [addOne, [addOne, { once: "bad" }], addOne];
    expect(await outcomesOf(calls)).toMatchObject([1, { reason: "refused" }, 2]);
  });
});

describe("a slow member", () => {
  test("neither delays nor fails those before it, and the hold stays", async () => {
    const { locks, together, stored, clock } = await setUpLine();
    const [first, , waiting] = together([addOne, (tx) => addOne(tx) && hang(), [addOne, { wait: "2s" }]]);
    expect(await first).toBe(1);
    expect(clock.now()).toBeLessThan(100);
    expect(await waiting).toMatchObject(BUSY);
    expect(await stored()).toBe("1");
    expect(await holdersOf(locks, "n")).toHaveLength(1);
  });

  test("leaves those after it their own signals, and their order", async () => {
    const { outcomesOf } = await setUpLine();
    const signal = AbortSignal.timeout(100);
    const slow = (tx) => sleep(600).then(() => addOne(tx));
    expect(await outcomesOf([slow, [addOne, { signal }], addOne, addOne])).toEqual([1, signal.reason, 2, 3]);
  });

  test("that is forced out loses only its own writes", async () => {
    const { locks, together, stored } = await setUpLine();
    const calls = together([addOne, (tx) => sleep(1000, tx.add("n", 100)), addOne]);
    await sleep(100);
    await locks.forceRelease("n", { token: (await holdersOf(locks, "n"))[0].token });
    expect(await Promise.all(calls)).toMatchObject([1, lostBecause("forced"), 2]);
    expect(await stored()).toBe("2");
  });

  test.each([loseRequest, loseReply, deliverTwice])(
    "counts once when an early commit meets $name",
    async (fault) => {
      const { site, outcomesOf, stored } = await setUpLine();
      site.harm("commit", fault, 2);
      expect(await outcomesOf(range(4).map(() => (tx) => sleep(40, addOne(tx))))).toEqual([1, 2, 3, 4]);
      expect(await stored()).toBe("4");
    },
  );

  test("is not undone by a late copy of an early commit", async () => {
    const { site, outcomesOf, stored } = await setUpLine();
    const late = holdBack(loseRequest);
    site.harm("commit", late);
    const set = (value, ms) => (tx) => sleep(ms, tx.set("n", value));
    const lateCopy = () =>
      sleep(150)
        .then(late.deliver)
        .then(() => {});
    await outcomesOf([set(1, 0), set(2, 30), lateCopy]);
    expect(await stored()).toBe("2");
  });
});

describe("if the writes that a member saw do not land", () => {
  const refuse = (tx) => Promise.reject(new Error(`Only ${tx.number("n")} left`));

  test("it gets a ConflictError, even in place of its own error", async () => {
    const { site, outcomesOf, stored } = await setUpLine(["n", "other"]);
    site.harm("commit", (forward) => site.command("SET", "n", 50).then(forward));
    const calls = [addOne, refuse, (tx) => tx.number("n"), (tx) => tx.add("other", 1)];
    expect(await outcomesOf(calls)).toMatchObject([{ ...CONFLICT, key: "n" }, CONFLICT, CONFLICT, 1]);
    expect(await stored()).toBe("50");
  });

  test("it gets their CommitUnknownError", async () => {
    const { site, outcomesOf } = await setUpLine();
    site.harm("commit", loseReply, Infinity);
    const names = (await outcomesOf([addOne, refuse, addOne])).map(({ name }) => name);
    expect(names).toEqual(Array(3).fill("CommitUnknownError"));
  });
});

test("a line whose first call meets a short outage still commits together", async () => {
  const { site, locks, stored } = await setUpLine();
  site.harm("*", unavailable, 3);
  await Promise.allSettled(range(300).map(() => transaction(locks, "n", addOne, { wait: "2s" })));
  expect(await stored()).toBe("299");
  expect(site.count("commit")).toBeLessThan(10);
  expect(await locks.inspect("n")).toMatchObject({ holders: [], waiters: 0 });
});

test("an endless line lets another process have its turn", async () => {
  const { site, locks, clock } = await setUpLine();
  const loops = range(20).map(async () => {
    while (clock.now() < 3000) await transaction(locks, "n", (tx) => sleep(10, addOne(tx)));
  });
  await sleep(1000);
  await transaction(site.locks(), "n", addOne);
  expect(clock.now()).toBeLessThan(1700);
  await Promise.all(loops);
});

describe("on a free Worker", () => {
  test("20 payouts from one account all commit", async () => {
    const { invoke, site, outsider } = await setUpWorker();
    const pay = (locks, payee) =>
      transaction(locks, ["shop", payee], (tx) => tx.add("shop", -1) && tx.add(payee, 1), {
        once: ["pay", payee],
      });
    const call = invoke(({ locks }) => Promise.all(range(20).map((index) => pay(locks, `payee ${index}`))));
    expect(await call.result).toEqual(Array(20).fill(1));
    expect(await site.command("GET", "shop")).toBe("-20");
    expect(call.requests).toBe(21);
    expect(await holdersOf(outsider, "shop")).toEqual([]);
  });

  test("20 payouts all commit after an outage that an earlier invocation met", async () => {
    const { invoke, site, clock } = await setUpWorker();
    site.harm("*", unavailable, Infinity);
    await failure(invoke(({ locks }) => locks.inspect("a")).result);
    site.heal();
    await clock.pass(60_000);
    const pay = (locks, payee) => transaction(locks, ["shop", payee], (tx) => tx.add(payee, 1));
    const call = invoke(({ locks }) => Promise.all(range(20).map((index) => pay(locks, `payee ${index}`))));
    expect(await call.result).toEqual(Array(20).fill(1));
    expect(call.requests).toBe(21);
  });

  test("a member that hangs does not outlast a short `ttl` of those before it", async () => {
    const { invoke } = await setUpWorker();
    const call = invoke(({ locks }) => {
      const calls = range(30).map((index) =>
        transaction(locks, "n", index === 2 ? hang : addOne, { ttl: "500ms" }),
      );
      return Promise.all(calls.slice(0, 2));
    });
    expect(await call.result).toEqual([1, 2]);
  });

  test("a commit does not wait for the records of the guards that are waiting for it", async () => {
    const { invoke, clock } = await setUpWorker();
    const charge = (locks, index) => locks.once(`k${index}`, () => transaction(locks, "n", addOne));
    await invoke(({ locks }) => Promise.all(range(20).map((index) => charge(locks, index)))).result;
    expect(clock.now()).toBeLessThan(500);
  });

  test("100 slow transactions on one key all commit", async () => {
    const { invoke } = await setUpWorker();
    const slow = (locks) => transaction(locks, "n", (tx) => sleep(30, addOne(tx)));
    const call = invoke(({ locks }) => Promise.all(range(100).map(() => slow(locks))));
    expect((await call.result).at(-1)).toBe(100);
  });
});

describe("the short lease", () => {
  test.each([
    ["by default", {}, 3],
    ["with a timer", { heartbeat: timerHeartbeat() }, 3],
    ["with no heartbeat", { heartbeat: false }, 30],
    ["with a ttl", { ttl: "10s" }, 10],
  ])("%s, a killed process frees its keys in time", async (_, options, seconds) => {
    const { invoke, outsider, clock } = await setUpWorker();
    const killed = invoke(({ locks }) => transaction(locks, "n", hang, options));
    await sleep(20).then(() => killed.kill());
    await clock.pass(seconds * 1000 - 100);
    expect(await holdersOf(outsider, "n")).toHaveLength(1);
    await clock.pass(200);
    expect(await transaction(outsider, "n", addOne, { wait: 0 })).toBe(1);
  });

  test("grows to the usual one after a second", async () => {
    const { site, locks } = await setUpLine();
    const leftMs = async () => (await holdersOf(site.locks(), "n"))[0].remainingMs;
    expect(await transaction(locks, "n", () => sleep(800).then(leftMs))).toBeLessThan(3000);
    expect(await transaction(locks, "n", () => sleep(1200).then(leftMs))).toBeGreaterThan(29_000);
  });

  const outlast = (tx) => sleep(5000).then(() => tx.signal.aborted);

  test("is renewed in time after a grant that was slow to arrive", async () => {
    const { site, locks } = await setUpLine();
    site.harm("begin", delayReply(1950));
    expect(await transaction(locks, "n", outlast)).toBe(false);
  });

  test("is not given to a heartbeat of one's own, which goes by the lease's `ttlMs`", async () => {
    const { locks } = await setUpLine();
    const heartbeat = {
      start: (lease) =>
        void sleep(lease.ttlMs / 3)
          .then(lease.renew)
          .catch(() => {}),
    };
    expect(await transaction(locks, "n", outlast, { heartbeat })).toBe(false);
  });

  describe("that runs out in an outage", () => {
    async function through(meanwhile) {
      const { site, locks, stored } = await setUpLine();
      for (const script of ["extend", "commit"]) site.harm(script, unavailable, Infinity);
      const call = transaction(locks, "n", (tx) => sleep(5000, addOne(tx))).catch((error) => error);
      await sleep(4000).then(() => meanwhile(site));
      await sleep(3000).then(site.heal);
      return { outcome: await call, stored: await stored() };
    }

    test("still commits if nobody has had the keys", async () => {
      expect(await through(() => {})).toEqual({ outcome: 1, stored: "1" });
    });

    test.each(["write", "read"])("writes nothing if a caller has had them to %s", async (mode) => {
      const ended = await through((site) => site.locks().withLock("n", () => {}, { mode }));
      expect(ended).toMatchObject({ outcome: lostBecause("taken"), stored: null });
    });
  });
});
