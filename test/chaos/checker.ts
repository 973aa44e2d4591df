/** Reads a history of leases, knowing nothing of how the locks work. */
import { sum } from "../../tooling/statistics.js";
import type { Fact, HoldRecord } from "./history.js";

export interface Violation {
  rule: string;
  name: string;
  /** For leases: the one that came first, and then the other. */
  records: (HoldRecord | Fact)[];
}

/** Writers share with nobody. Of semaphores' differing limits, the smallest applies. */
function canShare(holds: HoldRecord[]): boolean {
  const shares = holds.flatMap(({ share }) => share ?? []);
  const limit = Math.min(...shares.map(({ limit }) => limit));
  return shares.length === holds.length && sum(shares.map(({ permits }) => permits)) <= limit;
}

/** A downgrade keeps its token. */
const rises = (from: HoldRecord, to: HoldRecord): boolean =>
  to.token > from.token || (to.token === from.token && to.kind === "downgraded");

function checkName(name: string, holds: HoldRecord[]): Violation[] {
  const violations: Violation[] = [];
  let valid: HoldRecord[] = [];
  let highest: HoldRecord | undefined;
  let highestWriter: HoldRecord | undefined;

  for (const hold of holds.toSorted((a, b) => a.enteredAt - b.enteredAt)) {
    valid = [...valid.filter(({ vouchedAt = 0 }) => vouchedAt >= hold.enteredAt), hold];
    // Holders that may share can enter in another order than they were granted.
    const forerunner = hold.share ? highestWriter : highest;
    if (valid.length > 1 && !canShare(valid)) {
      const rule = hold.kind === "load" ? "two loads at once" : "conflicting leases";
      violations.push({ rule, name, records: valid.slice() });
    } else if (forerunner && !rises(forerunner, hold)) {
      violations.push({ rule: "a token did not rise", name, records: [forerunner, hold] });
    }
    if (hold.token > (highest?.token ?? 0)) highest = hold;
    if (!hold.share && hold.token > (highestWriter?.token ?? 0)) highestWriter = hold;
  }
  return violations;
}

export function groupBy<T>(items: T[], keysOf: (item: T) => string[]): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of keysOf(item)) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return [...groups];
}

export function checkHolds(holds: HoldRecord[]): Violation[] {
  const vouchedFor = holds.filter(({ vouchedAt }) => vouchedAt !== undefined);
  return groupBy(vouchedFor, ({ names }) => names).flatMap(([name, group]) => checkName(name, group));
}
