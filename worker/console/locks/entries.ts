/** From records to what an operator thinks of as one lock, and the order of those. */
import type { LockKind } from "../../../src/core/spaces.js";
import type { HolderInfo } from "../../../src/store/lock-store.js";
import type { Inspected } from "../../../src/survey/inspect-many.js";
import { countText, numberText } from "../format.js";

export interface Entry {
  id: string;
  kind: LockKind;
  /** One record, or one for each name of a multi-lock that shares its names with no other holder. */
  records: Inspected[];
  /** Oldest first. */
  holders: HolderInfo[];
  hasWaiters: boolean;
  isStuck: boolean;
  /** How long the oldest holder has held the lock, or 0. */
  heldMs: number;
}

export function kindText({ kind, holders }: Entry): string {
  const [first] = holders;
  if (kind !== "lock") return `${kind} claim`;
  if (!first) return "lock";
  if (first.mode === "read") return `read lock · ${countText(holders.length, "reader")}`;
  if (!first.limit && first.nameCount) return `multi-lock of ${first.nameCount} names`;
  if (!first.limit) return first.names ? "multi-lock" : "lock";
  const used = holders.reduce((sum, { permits = 0 }) => sum + permits, 0);
  const limit = Math.min(...holders.map(({ limit = Infinity }) => limit));
  return `semaphore · ${numberText(used)} of ${countText(limit, "permit")}`;
}

function idOf({ kind, name, holders: [holder, ...others] }: Inspected): string {
  const isMulti = holder?.names && others.length === 0 && holder.mode === "write" && !holder.limit;
  return JSON.stringify(isMulti ? [kind, holder.names, holder.token] : [kind, name]);
}

function entryOf(id: string, records: Inspected[]): Entry {
  const { kind, holders: unsorted } = records[0] as Inspected;
  const holders = unsorted.toSorted((a, b) => a.token - b.token);
  return {
    id,
    kind,
    records: records.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
    holders,
    hasWaiters: records.some(({ waiters }) => waiters > 0),
    isStuck: records.some(({ isStuck }) => isStuck),
    heldMs: Math.max(0, ...holders.map(({ heldMs }) => heldMs)),
  };
}

/** A token is the time of its grant, and unlike an age it is the same in every reply. */
const grantedAt = ({ holders }: Entry): number => holders[0]?.token ?? Number.MAX_SAFE_INTEGER;

const urgency = ({ hasWaiters, isStuck }: Entry): number => Number(hasWaiters || isStuck);

/** Entries that hold up callers come first, and then the oldest. */
export function entriesOf(records: Inspected[]): Entry[] {
  const byId = new Map<string, Inspected[]>();
  for (const record of records) {
    const id = idOf(record);
    byId.set(id, [...(byId.get(id) ?? []), record]);
  }
  return Array.from(byId, ([id, group]) => entryOf(id, group)).sort(
    (a, b) => urgency(b) - urgency(a) || grantedAt(a) - grantedAt(b) || (a.id < b.id ? -1 : 1),
  );
}
