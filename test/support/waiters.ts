import { createLocks } from "edgelock";
import { hang } from "./faults.js";
import { gate, untilWaiting } from "./helpers.js";

/** Starts callers one by one, each once the one before is queued. Each has a client of its own. */
export async function lineUp(site, name, callers, work = () => {}) {
  const locks = site.locks();
  const order = [];
  const sections = [];
  const { waiters } = await locks.inspect(name);
  for (const [index, options] of callers.entries()) {
    const enter = () => {
      order.push(index);
      return work(index);
    };
    sections.push(site.locks().withLock(name, enter, { wait: "50s", ...options }));
    await untilWaiting(locks, name, waiters + index + 1);
  }
  return { order, done: Promise.all(sections) };
}

/** A waiter whose process freezes once it is queued, until `thaw()`. */
export async function frozenWaiter(site, name, options) {
  const queued = gate();
  const thawed = gate();
  let polls = 0;
  const exec = async (command) => {
    if (polls++ > 0) await thawed.opened;
    return site.command(...command).finally(queued.open);
  };
  const lease = createLocks({ redis: { exec }, timeout: "1min" }).acquire(name, { wait: "1min", ...options });
  await queued.opened;
  return { lease: lease.catch(hang), thaw: thawed.open };
}
