import { hang, unavailable } from "../support/faults.js";
import { sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

export const QUORUM = { roundTripsMs: [4, 20, 60] };

export const PLATFORMS = [
  ["a Worker", setUpWorker],
  ["Node.js", setUpProcess],
];

export const OUTAGES = [
  ["failing", unavailable],
  ["hanging", hang],
];

export const takeDown = (site, fault = unavailable) => site.harm("*", fault, Infinity);

export async function outage(site, ms, fault) {
  takeDown(site, fault);
  await sleep(ms);
  site.heal();
}

/** What a call gave, or the name and reason of its error. */
export const outcomeOf = ({ result }) => result.catch(({ name, reason }) => `${name}: ${reason}`);

export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

export const statusesOf = (results) => tally(results.map(({ status }) => status));
