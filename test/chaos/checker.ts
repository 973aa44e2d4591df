/** Reads a history, knowing nothing of how the locks work. */
import type { HoldRecord, IncrementRecord, OnceRecord } from "./history.js";

export interface Violation {
  rule: "conflicting leases" | "a token did not rise" | "once completed twice" | "a fenced write was lost";
  name: string;
  /** For leases: the one that came first, and then the other. */
  records: (HoldRecord | OnceRecord | IncrementRecord)[];
}

const excludes = (a: HoldRecord, b: HoldRecord): boolean => a.share === 1 || b.share === 1;

/** A downgrade keeps its token. */
const rises = (from: HoldRecord, to: HoldRecord): boolean =>
  to.token > from.token || (to.token === from.token && to.kind === "downgraded");

function checkName(name: string, holds: HoldRecord[]): Violation[] {
  const violations: Violation[] = [];
  let valid: HoldRecord[] = [];
  let highest: HoldRecord | undefined;
  let highestWriter: HoldRecord | undefined;

  for (const hold of holds.toSorted((a, b) => a.enteredAt - b.enteredAt)) {
    valid = valid.filter(({ vouchedAt = 0 }) => vouchedAt >= hold.enteredAt);
    const isOverLimit = valid.reduce((sum, { share }) => sum + share, hold.share) > 1;
    const rival = valid.find((other) => isOverLimit || excludes(other, hold));
    // Holders that may share can enter in another order than they were granted.
    const forerunner = hold.share === 1 ? highest : highestWriter;
    if (rival) violations.push({ rule: "conflicting leases", name, records: [rival, hold] });
    else if (forerunner && !rises(forerunner, hold)) {
      violations.push({ rule: "a token did not rise", name, records: [forerunner, hold] });
    }
    valid.push(hold);
    if (hold.token > (highest?.token ?? 0)) highest = hold;
    if (hold.share === 1 && hold.token > (highestWriter?.token ?? 0)) highestWriter = hold;
  }
  return violations;
}

function groupBy<T>(items: T[], keysOf: (item: T) => string[]): [string, T[]][] {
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

/** Every run has a value of its own, so two values for one key are two completions. */
export const checkOnce = (results: OnceRecord[]): Violation[] =>
  groupBy(results, ({ key }) => [key])
    .filter(([, records]) => new Set(records.map(({ value }) => value)).size > 1)
    .map(([name, records]) => ({ rule: "once completed twice", name, records }));

/** A count that is reached twice was undone in between, or read from before a write that had been acknowledged. */
export const checkIncrements = (increments: IncrementRecord[]): Violation[] =>
  groupBy(increments, ({ key, value }) => [`${key}=${value}`])
    .filter(([, records]) => records.length > 1)
    .map(([name, records]) => ({ rule: "a fenced write was lost", name, records }));
