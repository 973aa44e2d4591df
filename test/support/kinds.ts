import { createLocks } from "edgelock";
import { startSimulatedSite, useClock } from "./clock.js";
import { range } from "./helpers.js";
import { startSite } from "./site.js";

/**
 * Every kind of lock. `name` and `options` take it; `rival` are options that conflict with that. Each
 * holds the name "a".
 */
export const KINDS = [
  { kind: "mutex", name: "a", options: {}, rival: {} },
  { kind: "fair", name: "a", options: { fair: true }, rival: { fair: true } },
  { kind: "read", name: "a", options: { mode: "read" }, rival: {} },
  { kind: "semaphore", name: "a", options: { limit: 3, permits: 2 }, rival: { limit: 3, permits: 2 } },
  { kind: "multi", name: ["b", "a", "c"], options: {}, rival: {} },
  { kind: "quorum", name: "a", options: {}, rival: {}, nodes: 3 },
];

export const SINGLE_DATABASE_KINDS = KINDS.filter(({ nodes }) => !nodes);

/** `simulated` is `true`, the options of a simulated site, or a list with those of each node. */
export async function setUpKind({ name, options, rival, nodes = 1 }, { simulated, ...clientOptions } = {}) {
  const start = (node) => (simulated ? startSimulatedSite(simulated[node] ?? simulated) : startSite());
  const sites = await Promise.all(range(nodes).map(start));
  const events = [];
  const newLocks = (more) => createLocks({ redis: sites.map((site) => site.client()), ...more });
  const locks = newLocks({ onEvent: (event) => events.push(event), ...clientOptions });
  const others = newLocks();
  return {
    clock: simulated && useClock(),
    sites,
    locks,
    others,
    events,
    take: (more) => locks.acquire(name, { ...options, ...more }),
    within: (work, more) => locks.withLock(name, work, { ...options, ...more }),
    rivalTakes: (more) => others.acquire(name, { ...rival, ...more }),
    rivalTries: () => others.tryAcquire(name, rival),
    harm: (script, fault, times) => sites.map((site) => site.harm(script, fault, times)),
    heal: () => sites.map((site) => site.heal()),
  };
}
