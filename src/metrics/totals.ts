/** Adds to the totals in Redis, and reads them. */
import type { Call, Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/metrics.generated.js";
import { ignore } from "../util/time.js";
import type { Addition } from "./additions.js";
import { type GroupMetrics, readCounts } from "./counts.js";

export const MOST_GROUPS = 50;
export const OTHER_GROUP = "_other";

export const callOn = <Args>(db: Database, args: Args, marks: string[] = []): Call<Args> => ({
  name: "metrics",
  space: "metrics",
  keys: ["", "history", ...marks].map((suffix) => db.keys.of("metrics", "all", suffix)),
  args,
});

export const byGroup = (a: { group: string }, b: { group: string }): number => (a.group < b.group ? -1 : 1);

export function add(db: Database, additions: Addition[]): Promise<void> {
  const marks = additions.flatMap(({ mark }) => mark?.id ?? []);
  const fields = additions.flatMap(({ groups, pairs, mark }) => [
    groups.map((group) => `${escapeText(group)} `).join(""),
    pairs,
    String(mark?.lifeMs ?? 0),
  ]);
  const call = callOn(db, { mostGroups: MOST_GROUPS, otherGroup: OTHER_GROUP, additions: fields }, marks);
  // One try: a count is not worth a receipt, nor the subrequests that its invocation may still need.
  return db.run(scripts.metricsAdd, { ...call, kind: "poll" }, { added: ignore });
}

export async function readTotals(db: Database): Promise<GroupMetrics[]> {
  const groups = await db.run(scripts.metricsRead, callOn(db, {}), {
    groups: (reply) => reply.rest(() => ({ group: unescapeText(reply.text()), ...readCounts(reply.text()) })),
  });
  return groups.sort(byGroup);
}
