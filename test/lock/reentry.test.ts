import { expect, test } from "vitest";
import {
  aborted,
  BUSY,
  failure,
  gate,
  holdersOf,
  invalid,
  lostBecause,
  range,
  sleep,
} from "../support/helpers.js";
import { setUp } from "../support/site.js";

function counterOn(locks) {
  const counter = { value: 0 };
  counter.add = () =>
    locks.withLock("a", async ({ token }) => {
      const seen = counter.value;
      await sleep(5);
      counter.value = seen + 1;
      return token;
    });
  return counter;
}

test("children take turns at every depth, and cost no request", async () => {
  const { site, locks } = await setUp({ reenter: true });
  const counter = counterOn(locks);
  const addTwice = () => locks.withLock("a", () => Promise.all([counter.add(), counter.add()]));
  await locks.withLock("a", () => Promise.all([addTwice(), counter.add(), addTwice()]));
  expect(counter.value).toBe(5);
  expect(site.requests).toEqual(["acquire", "release"]);
});

test("the outer call ends after a child that nobody awaited, and a later task acquires afresh", async () => {
  const { locks } = await setUp({ reenter: true });
  const counter = counterOn(locks);
  const { open, opened } = gate();
  let child;
  let later;
  const token = await locks.withLock("a", (lease) => {
    child = counter.add();
    later = opened.then(counter.add);
    return lease.token;
  });
  expect(counter.value).toBe(1);
  expect(await child).toBe(token);
  open();
  expect(await later).toBeGreaterThan(token);
});

test("calls that merely share a client do not re-enter, nor does another client inside", async () => {
  const { site, locks } = await setUp({ reenter: true });
  const counter = counterOn(locks);
  expect(new Set(await Promise.all(range(3).map(counter.add))).size).toBe(3);
  const inner = () => site.locks({ reenter: true }).withLock("a", () => {}, { wait: 0 });
  expect(await failure(locks.withLock("a", inner))).toMatchObject(BUSY);
});

test("a lock in between does not hide the outer one", async () => {
  const { site, locks } = await setUp({ reenter: true });
  await locks.withLock("a", () => locks.withLock("b", () => locks.withLock("a", () => {})));
  expect(site.count("acquire")).toBe(2);
});

test("a child that gives up its turn does not let the next one jump in", async () => {
  const { locks } = await setUp({ reenter: true });
  const order = [];
  await locks.withLock("a", async () => {
    const slow = locks.withLock("a", () => sleep(100).then(() => order.push("slow")));
    const impatient = failure(locks.withLock("a", () => order.push("impatient"), { wait: 10 }));
    const patient = locks.withLock("a", () => order.push("patient"));
    expect(await impatient).toMatchObject(BUSY);
    await Promise.all([slow, patient]);
  });
  expect(order).toEqual(["slow", "patient"]);
});

test.each([
  ["read inside write", ["a", {}], ["a", { mode: "read" }]],
  ["a subset of the names", [["a", "b"], {}], ["b", {}]],
  ["fewer permits", ["a", { limit: 5, permits: 3 }], ["a", { limit: 5, permits: 2 }]],
])("%s re-enters, in both forms", async (_, [name, options], [innerName, innerOptions]) => {
  const { locks } = await setUp({ reenter: true });
  await locks.withLock(
    name,
    async (outer) => {
      const nested = await locks.withLock(innerName, (lease) => lease, innerOptions);
      const counted = await locks.acquire(innerName, { ...innerOptions, reenter: outer });
      expect([nested, counted]).toMatchObject(range(2).map(() => ({ name: innerName, token: outer.token })));
    },
    options,
  );
});

test.each([
  ["an upgrade", "mode", ["a", { mode: "read" }], ["a", {}]],
  ["more names", "name", ["a", {}], [["a", "b"], {}]],
  ["more permits", "permits", ["a", { limit: 5 }], ["a", { limit: 5, permits: 2 }]],
  ["another limit", "permits", ["a", { limit: 5 }], ["a", {}]],
])(
  "%s is refused at once, in both forms",
  async (_, argument, [name, options], [innerName, innerOptions]) => {
    const { site, locks } = await setUp({ reenter: true });
    await locks.withLock(
      name,
      async (reenter) => {
        expect(await failure(locks.withLock(innerName, () => {}, innerOptions))).toMatchObject(
          invalid(argument),
        );
        expect(await failure(locks.acquire(innerName, { ...innerOptions, reenter }))).toMatchObject(
          invalid(argument),
        );
      },
      options,
    );
    expect(site.requests).toEqual(["acquire", "release"]);
  },
);

test("a nested lease can extend the outer hold, but not end it", async () => {
  const { locks } = await setUp({ reenter: true });
  await locks.withLock("a", async (outer) => {
    await locks.withLock("a", async (inner) => {
      await inner.checkpoint("1h");
      await inner.release();
      expect(await failure(inner.handOff())).toMatchObject(invalid("lease"));
      expect(await failure(inner.downgrade())).toMatchObject(invalid("lease"));
    });
    expect(outer.remainingMs()).toBeGreaterThan(60_000);
    expect(await holdersOf(locks, "a")).toMatchObject([{ mode: "write" }]);
  });
});

test("a lease is not handed off or downgraded under a running child", async () => {
  const { locks } = await setUp({ reenter: true });
  await locks.withLock("a", async (outer) => {
    await locks.withLock("a", async () => {
      expect(await failure(outer.downgrade())).toMatchObject(invalid("lease"));
      expect(await failure(outer.handOff())).toMatchObject(invalid("lease"));
    });
    await outer.downgrade();
  });
});

test("a child does not start on a lost lease, and one that outlives it is told", async () => {
  const { locks } = await setUp({ reenter: true });
  const errors = [];
  const outer = async () => {
    errors.push(await failure(locks.withLock("a", ({ signal }) => aborted(signal))));
    errors.push(await failure(locks.withLock("a", () => expect.unreachable())));
  };
  await failure(locks.withLock("a", outer, { ttl: 300 }));
  expect(errors).toMatchObject([lostBecause("lapsed"), lostBecause("lapsed")]);
});

test("after an early release, a nested call acquires afresh", async () => {
  const { locks } = await setUp({ reenter: true });
  await locks.withLock("a", async (outer) => {
    await outer.release();
    expect(await locks.withLock("a", ({ token }) => token)).toBeGreaterThan(outer.token);
  });
});

test("`reenter` needs a live lease of this client", async () => {
  const { site, locks } = await setUp({ reenter: true });
  const reenter = await locks.acquire("a");
  expect(await failure(site.locks().acquire("a", { reenter }))).toMatchObject(invalid("reenter"));
  await locks.forceRelease("a", { token: reenter.token });
  expect(await failure(locks.acquire("a", { reenter }))).toMatchObject(lostBecause("forced"));
});
