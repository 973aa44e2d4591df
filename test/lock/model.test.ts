import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../support/helpers.js";
import { startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const LIMIT = 3;
const RECEIPT_LIFE_MS = 60_000;

/** The reference: a list of grants, and the rule for which may coexist. */
class Model {
  grants = [];
  lastTokens = {};

  constructor(stage) {
    this.stage = stage;
  }

  isLive = (grant) => grant.holds > 0 && grant.expiry > this.stage.now;
  on = (name) => this.grants.filter((grant) => grant.names.includes(name) && this.isLive(grant));

  admits({ names, mode, permits }) {
    const held = names.flatMap(this.on);
    if (permits) return held.reduce((used, grant) => used + grant.permits, permits) <= LIMIT;
    return held.every((grant) => grant.mode === "read" && mode === "read");
  }

  grant(want, lease) {
    for (const name of want.names) {
      expect(lease.token).toBeGreaterThan(this.lastTokens[name] ?? 0);
      this.lastTokens[name] = lease.token;
    }
    const grant = { ...want, token: lease.token, holds: 1, expiry: this.stage.now + want.ttl };
    this.grants.push(grant);
    return grant;
  }

  extend(hold, ttl) {
    if (this.isHeld(hold)) hold.grant.expiry = Math.max(hold.grant.expiry, this.stage.now + ttl);
  }

  isHeld = (hold) => !hold.isEnded && this.isLive(hold.grant);
}

const optionsOf = ({ mode, permits, ttl }) => (permits ? { limit: LIMIT, permits, ttl } : { mode, ttl });

const outcomeOf = (promise) =>
  promise.then(
    () => "ok",
    (error) => error.name,
  );
const expectedFor = (isHeld) => (isHeld ? "ok" : "LeaseLostError");

/** Each action may return what a late copy of its requests is allowed to change. */
const ACTIONS = {
  async acquire({ locks, model, holds }, { want }) {
    const isAdmitted = model.admits(want);
    const lease = await locks.tryAcquire(want.names, optionsOf(want));
    expect(lease !== null).toBe(isAdmitted);
    if (lease) holds.push({ lease, grant: model.grant(want, lease) });
  },
  async release({ model }, _, hold) {
    const expected = expectedFor(hold.isEnded || model.isHeld(hold));
    expect(await outcomeOf(hold.lease.release())).toBe(expected);
    if (!hold.isEnded) hold.grant.holds--;
    hold.isEnded = true;
  },
  async checkpoint({ model }, { want }, hold) {
    expect(await outcomeOf(hold.lease.checkpoint(want.ttl))).toBe(expectedFor(model.isHeld(hold)));
    model.extend(hold, want.ttl);
    return () => model.extend(hold, want.ttl);
  },
  async reenter({ locks, model, holds }, _, hold) {
    const { grant } = hold;
    const asked = locks.acquire(grant.names, { ...optionsOf(grant), reenter: hold.lease });
    expect(await outcomeOf(asked)).toBe(expectedFor(model.isHeld(hold)));
    if (!model.isHeld(hold)) return;
    model.extend(hold, grant.ttl);
    grant.holds++;
    holds.push({ lease: await asked, grant });
  },
  async downgrade({ model }, _, hold) {
    if (!model.isHeld(hold) || hold.grant.holds > 1 || hold.grant.permits) return;
    await hold.lease.downgrade();
    hold.grant.mode = "read";
  },
  async handOver({ locks, model, holds }, _, hold) {
    if (!model.isHeld(hold) || hold.grant.holds > 1) return;
    const ticket = await hold.lease.handOff();
    await model.stage.settle();
    const lease = await locks.resume(ticket);
    await model.stage.settle();
    expect(await outcomeOf(locks.resume(ticket))).toBe("LeaseLostError");
    hold.isEnded = true;
    hold.grant.holds = 0;
    holds.push({ lease, grant: model.grant(hold.grant, lease) });
  },
  async force({ locks, model }, _, { grant }) {
    for (const name of grant.names) {
      expect(await locks.forceRelease(name, { token: grant.token })).toBe(model.isLive(grant));
    }
    grant.expiry = 0;
  },
  async pass({ model }, { want }) {
    model.stage.now += want.ttl / 2;
  },
  async deliverLate({ model, history }, { pick }) {
    const recent = history.filter(({ at }) => model.stage.now - at < RECEIPT_LIFE_MS);
    const past = recent[pick % recent.length];
    for (const again of past?.sent ?? []) await again();
    if (past?.sent.length) past.allowed?.();
  },
};

const ttl = fc.constantFrom(20_000, 30_000, 50_000);
const lockWant = fc.record({
  names: fc.shuffledSubarray(["a", "b", "c"], { minLength: 1 }),
  mode: fc.constantFrom("write", "read"),
  ttl,
});
const permitWant = fc.record({ names: fc.constant(["s"]), permits: fc.integer({ min: 1, max: LIMIT }), ttl });
const stepsOf = (want) =>
  fc.array(
    fc.record({
      action: fc.constantFrom("acquire", "acquire", "deliverLate", "deliverLate", ...Object.keys(ACTIONS)),
      want,
      pick: fc.nat(1000),
      sendsTwice: fc.boolean(),
    }),
    { minLength: 10, maxLength: 40, size: "max" },
  );

async function play(sites, steps) {
  const stage = stageOn(sites);
  const world = { locks: stage.locks, model: new Model(stage), holds: [], history: [] };
  for (const step of steps) {
    const hold = world.holds.at(-1 - (step.pick % 4)) ?? world.holds[0];
    Object.assign(stage, { sendsTwice: step.sendsTwice, sent: [] });
    const allowed = await ACTIONS[hold ? step.action : "acquire"](world, step, hold);
    await stage.settle();
    world.history.push({ at: stage.now, sent: stage.sent, allowed });

    Object.assign(stage, { sendsTwice: false, sent: [] });
    for (const name of new Set([...step.want.names, ...(hold?.grant.names ?? [])])) {
      const expected = world.model.on(name).map(({ token, mode = "write", holds, expiry }) => {
        return { token, mode, holds, remainingMs: expiry - stage.now };
      });
      expect((await stage.locks.inspect(name)).holders).toMatchObject(expected);
    }
  }
}

test.each([
  { layout: "one database", nodes: 1, want: fc.oneof(lockWant, lockWant, permitWant), numRuns: 40 },
  { layout: "a quorum", nodes: 3, want: lockWant, numRuns: 12 },
])(
  "random histories on $layout agree with the model, and every key expires",
  async ({ nodes, want, numRuns }) => {
    const sites = await Promise.all(range(nodes).map(() => startSite()));
    const agrees = fc.asyncProperty(stepsOf(want), (steps) => play(sites, steps));
    await fc.assert(agrees, { seed: 20_260_426, numRuns });
    for (const site of sites) {
      for (const key of await site.command("KEYS", "*"))
        expect(await site.command("PTTL", key)).toBeGreaterThan(0);
    }
  },
);
