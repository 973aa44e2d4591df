/**
 * Every call that runs work. A new one needs only an entry here.
 *
 *   run(place, work)  makes the call, without waiting for a rival. `place` has `locks`, `key` and `waitUntil`
 *   covers            the public name that it stands for, if that is not the method `name`
 *   records           whether it remembers finished work, so that a duplicate does not run
 *   unwrap(result)    the work's value, if the call returns that inside a result
 *   isBusy(result)    whether it was kept out, if it says so without throwing
 *   prepare(place)    what must happen first; whatever it returns is added to `place`
 *   rival(place)      tries to get in meanwhile, and `duplicate(place)` afterwards, if `run` will not do for that
 */
import { transaction } from "edgelock";
import { gate } from "./gate.js";
import { HTTP_CALLS } from "./http-calls.js";
import { attempt, KEPT_OUT, RAN, REPLAYED } from "./rivals.js";

const tryWithLock = {
  name: "tryWithLock",
  run: ({ locks, key, waitUntil }, work) => locks.tryWithLock(key, work, { waitUntil }),
  unwrap: ({ value }) => value,
  isBusy: ({ status }) => status === "busy",
};

/** Its record is the spent ticket. Work that fails leaves the lock parked, for the same ticket. */
const resume = {
  name: "resume",
  records: true,
  prepare: async ({ locks, key }) => ({ ticket: await (await locks.acquire(key)).handOff() }),
  run: ({ locks, ticket, waitUntil }, work) => locks.resume(ticket, work, { waitUntil }),
  rival: (place) =>
    attempt(resume, place).catch((error) => (error.reason === "spent" ? REPLAYED : Promise.reject(error))),
  async duplicate(place) {
    const heard = await resume.rival(place);
    return (await attempt(tryWithLock, place)) === RAN ? heard : KEPT_OUT;
  },
};

/** Its record shows only to a caller from before the run, who is superseded by it or else runs instead. */
const debounce = {
  name: "debounce",
  records: true,
  async prepare({ key, stage }) {
    const mayPollAgain = gate();
    const slow = stage.locksStalledAfterOneRequest(mayPollAgain.opened);
    const earlier = slow.debounce(key, () => {}, { quietFor: "1ms", wait: "1min" });
    await stage.idle();
    return { earlier, mayPollAgain };
  },
  run: ({ locks, key, waitUntil, signal }, work) =>
    locks.debounce(key, work, { quietFor: "1ms", wait: 0, waitUntil, signal }),
  unwrap: ({ value }) => value,
  // It waits for a run that is under way, whatever its `wait`, so it is stopped once it has been told to.
  async rival(place) {
    const stop = new AbortController();
    const heard = attempt(debounce, { ...place, signal: stop.signal });
    await place.stage.idle();
    stop.abort();
    return heard.catch((error) => (error === stop.signal.reason ? KEPT_OUT : Promise.reject(error)));
  },
  async duplicate(place) {
    place.mayPollAgain.open();
    if ((await place.earlier).status === "ran") return RAN;
    return (await debounce.rival(place)) === RAN ? REPLAYED : KEPT_OUT;
  },
};

export const CALLS = [
  {
    name: "withLock",
    run: ({ locks, key, waitUntil }, work) => locks.withLock(key, work, { wait: 0, waitUntil }),
  },
  tryWithLock,
  {
    name: "withLock re-entered",
    covers: "createLocks() withLock",
    run: ({ locks, key, waitUntil }, work) =>
      locks.withLock(key, () => locks.withLock(key, work, { reenter: true }), { wait: 0, waitUntil }),
  },
  resume,
  {
    name: "once",
    records: true,
    run: ({ locks, key, waitUntil }, work) => locks.once(key, work, { waitUntil }),
    unwrap: ({ value }) => value,
    isBusy: ({ status }) => status === "running",
  },
  {
    name: "onceEach",
    records: true,
    async run({ locks, key, waitUntil }, work) {
      const results = await locks.onceEach([key], (_, lease) => work(lease), { waitUntil });
      if (results[0].status === "failed") throw results[0].error;
      return results;
    },
    unwrap: ([{ value }]) => value,
    isBusy: ([{ status }]) => status === "running",
  },
  debounce,
  {
    name: "singleFlight",
    records: true,
    refusesOutput: true,
    run: ({ locks, key, waitUntil }, work) =>
      locks.singleFlight(key, work, { cacheFor: "1min", wait: 0, waitUntil }),
  },
  {
    name: "transaction",
    covers: "edgelock transaction",
    records: true,
    refusesOutput: true,
    lacksLease: true,
    run: ({ locks, key, waitUntil }, work) =>
      transaction(locks, key, work, { once: key, wait: 0, waitUntil }),
  },
  ...HTTP_CALLS,
].map((call) => ({
  covers: `createLocks() ${call.name}`,
  unwrap: (value) => value,
  rival: (place) => attempt(call, place),
  duplicate: (place) => attempt(call, place),
  ...call,
}));
