/**
 * A free Worker, or a Node.js process, on the simulated clock. Its clients are real `@upstash/redis` ones over a
 * `fetch` that leads to simulated sites, so an abort is a real abort:
 *
 *   const { invoke } = await setUpWorker();
 *   const call = invoke(({ locks, fetchFor }) => locks.withLock("a", () => fetchFor(3000)));
 *   await call.result; // `call.requests` is 3
 */
import { AsyncResource } from "node:async_hooks";
import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { onTestFinished, vi } from "vitest";
import { ignore, unlessAborted } from "../../src/util/time.js";
import { startSimulatedSite, useClock } from "./clock.js";
import { sleep } from "./helpers.js";
import { Invocation, limited } from "./worker-limits.js";

class SimulatedInvocation extends Invocation {
  timers = new Set();
  isKilled = false;

  /** None of its timers fires from now on, so it never sends another request. */
  kill() {
    this.isKilled = true;
  }

  /** Whether Node.js would stay up for it. */
  get keepsProcessAlive() {
    return this.connected > 0 || [...this.timers].some((timer) => timer.hasRef());
  }
}

/** A fake timer would call back outside the invocation that set it. */
function keepTimersInInvocations() {
  const { setTimeout, clearTimeout } = globalThis;
  const owners = new WeakMap();
  function set(callback, ms, ...args) {
    const owner = Invocation.current;
    if (!owner) return setTimeout(callback, ms, ...args);
    const fire = () => {
      owner.timers.delete(timer);
      if (!owner.isKilled) callback(...args);
    };
    const timer = setTimeout(AsyncResource.bind(fire), ms);
    owner.timers.add(timer);
    owners.set(timer, owner);
    return timer;
  }
  vi.stubGlobal("setTimeout", Object.assign(set, setTimeout));
  vi.stubGlobal("clearTimeout", (timer) => {
    owners.get(timer)?.timers.delete(timer);
    clearTimeout(timer);
  });
}

/** The network. A request that has been sent still arrives, though its sender aborts. */
const fetchFrom =
  (sites) =>
  async (url, { body, signal } = {}) => {
    const { hostname, searchParams } = new URL(url);
    const site = sites[/^db(\d)\.test$/.exec(hostname)?.[1]];
    const answer = site?.answer(body) ?? sleep(Number(searchParams.get("ms")), { status: 200, body: "" });
    const { status, body: text } = await unlessAborted(answer, signal);
    return new Response(text, { status });
  };

/** Bindings that lead to the first simulated site. */
export const SIMULATED_ENV = {
  UPSTASH_REDIS_REST_URL: "https://db0.test",
  UPSTASH_REDIS_REST_TOKEN: "token",
};

/** A fetch of the user's own, whose headers take `ms` to come. */
const fetchFor = (ms, init) => fetch(`https://origin.test/?ms=${ms}`, init);

async function setUpPlatform(userAgent, platformLimits, { roundTripsMs = [10], limits, ...shared } = {}) {
  const clock = useClock();
  const sites = await Promise.all(roundTripsMs.map((roundTripMs) => startSimulatedSite({ roundTripMs })));
  keepTimersInInvocations();
  vi.stubGlobal("navigator", { userAgent });
  vi.stubGlobal("fetch", limited(fetchFrom(sites)));
  onTestFinished(() => void vi.unstubAllGlobals());

  const redis = sites.map((_, index) => new Redis({ url: `https://db${index}.test`, token: "token" }));
  const events = [];
  // One client for all invocations, as at a Worker's module scope.
  const locks = createLocks({ redis, onEvent: (event) => events.push(event), ...shared });

  let lastBegun = Promise.resolve();
  function invoke(handler) {
    const invocation = new SimulatedInvocation({ ...platformLimits, ...limits });
    // Two invocations never begin in one synchronous run.
    lastBegun = lastBegun.then(ignore).then(ignore);
    const result = invocation.run(() => lastBegun.then(() => handler({ locks, redis, fetchFor })));
    // A test may look at a failure long after it happened.
    result.catch(() => {});
    return Object.assign(invocation, { result });
  }

  /** A client that is under no limits, for setting the scene and looking on. */
  const outsider = createLocks({ redis: sites.map((site) => site.client()) });
  return { clock, sites, site: sites[0], events, invoke, outsider };
}

/** There is a database for each of `roundTripsMs`. `limits` are the platform's, and other options the client's. */
export const setUpWorker = (options) => setUpPlatform("Cloudflare-Workers", {}, options);

export const setUpProcess = (options) =>
  setUpPlatform("Node.js", { subrequests: Infinity, connections: Infinity }, options);
