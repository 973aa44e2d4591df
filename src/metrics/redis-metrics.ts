import { CONNECTION_OPTIONS, type ConnectionOptions, createClient } from "../client-options.js";
import type { LockEvent } from "../events.js";
import type { Call, Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/metrics.generated.js";
import { readOptions } from "../util/input.js";
import { ignore } from "../util/time.js";
import { type GroupMetrics, groupsOf, isRedisError, pairsFor, readGroup, redisErrorPairs } from "./counts.js";
import { toPrometheus } from "./prometheus.js";

export interface RedisMetrics {
  /** Pass it as `onEvent`. It costs one request of 3 commands an event, and no caller waits for it. */
  onEvent(event: LockEvent): Promise<void>;
  /** The totals of every process that writes under this prefix. */
  read(): Promise<GroupMetrics[]>;
  /** The same in Prometheus's text format, with Redis's own memory and CPU. */
  prometheus(): Promise<string>;
}

const MOST_GROUPS = 50;
const OTHER_GROUP = "_other";

const callOn = <Args>(db: Database, args: Args): Call<Args> => ({
  name: "metrics",
  space: "metrics",
  keys: [db.keys.of("metrics", "all")],
  args,
});

/**
 * Counts events in Redis, since each scrape of a serverless function meets another instance.
 *
 * @example
 * const locks = createLocks({ redis, onEvent: redisMetrics({ redis }).onEvent });
 */
export function redisMetrics(options?: ConnectionOptions): RedisMetrics {
  const client = createClient(readOptions(options, CONNECTION_OPTIONS));
  client.store.assertSingle("redisMetrics");
  // Redis errors come when Redis cannot be told of them, so they go along with the next write that works.
  const unsentErrors = new Map<string, number>();

  function noteErrors(group: string, count: number): void {
    const kept = unsentErrors.has(group) || unsentErrors.size < MOST_GROUPS ? group : OTHER_GROUP;
    unsentErrors.set(kept, (unsentErrors.get(kept) ?? 0) + count);
  }

  async function onEvent(event: LockEvent): Promise<void> {
    const pairs = pairsFor(event);
    if (isRedisError(event)) for (const group of groupsOf(event)) noteErrors(group, 1);
    else if (!pairs) return;
    const db = client.store.database("redisMetrics");
    const errors = [...unsentErrors];
    unsentErrors.clear();
    const additions = [
      ...(pairs ? groupsOf(event).flatMap((group) => [escapeText(group), pairs]) : []),
      ...errors.flatMap(([group, count]) => [escapeText(group), redisErrorPairs(count)]),
    ];
    // One try: a count is not worth a receipt, nor the subrequests that its invocation may still need.
    const call = { ...callOn(db, { mostGroups: MOST_GROUPS, otherGroup: OTHER_GROUP, additions }), tries: 1 };
    await db.run(scripts.metricsAdd, call, { added: ignore }).catch(() => {
      for (const [group, count] of errors) noteErrors(group, count);
    });
  }

  async function read(): Promise<GroupMetrics[]> {
    const db = client.store.database("redisMetrics");
    const groups = await db.run(scripts.metricsRead, callOn(db, {}), {
      groups: (reply) => reply.rest(() => readGroup(unescapeText(reply.text()), reply.text())),
    });
    return groups.sort((a, b) => (a.group < b.group ? -1 : 1));
  }

  async function prometheus(): Promise<string> {
    const info = client.store
      .database("redisMetrics")
      .send(["INFO"])
      .catch(() => "");
    return toPrometheus(await read(), String(await info));
  }

  return { onEvent, read, prometheus };
}
