import { CONNECTION_OPTIONS, type ConnectionOptions, createClient } from "../client/client.js";
import type { LockEvent } from "../core/events.js";
import type { Database } from "../redis/database.js";
import { readOptions } from "../util/input.js";
import { additionsFor, errorsIn, groupsOf, isRedisError } from "./additions.js";
import type { GroupMetrics } from "./counts.js";
import {
  type Recent,
  type RecentOptions,
  readRecent,
  readSeries,
  type Series,
  type SeriesOptions,
} from "./history.js";
import { toPrometheus } from "./prometheus.js";
import { add, MOST_GROUPS, OTHER_GROUP, readTotals } from "./totals.js";

export interface RedisMetrics {
  /** Pass it as `onEvent`. It costs one request of 4 commands when a lock ends, and no caller waits for it. */
  onEvent(event: LockEvent): Promise<void>;
  /** The totals of every process that writes under this prefix. */
  read(): Promise<GroupMetrics[]>;
  /** What each group has done in the last few minutes. */
  recent(options?: RecentOptions): Promise<Recent>;
  /** The last hour by the minute, or the last day by the hour. */
  series(options?: SeriesOptions): Promise<Series>;
  /** The totals in Prometheus's text format, with Redis's own memory and CPU. */
  prometheus(): Promise<string>;
}

/**
 * Counts events in Redis, since each scrape of a serverless function meets another instance.
 *
 * @example
 * const locks = createLocks({ redis, onEvent: redisMetrics({ redis }).onEvent });
 */
export function redisMetrics(options?: ConnectionOptions): RedisMetrics {
  const client = createClient(readOptions(options, CONNECTION_OPTIONS));
  client.store.assertSingle("redisMetrics");
  const database = (): Database => client.store.database("redisMetrics");
  // Redis errors come when Redis cannot be told of them, so they go along with the next write that works.
  const unsentErrors = new Map<string, number>();

  function noteErrors(group: string, count: number): void {
    const kept = unsentErrors.has(group) || unsentErrors.size < MOST_GROUPS ? group : OTHER_GROUP;
    unsentErrors.set(kept, (unsentErrors.get(kept) ?? 0) + count);
  }

  async function onEvent(event: LockEvent): Promise<void> {
    const additions = additionsFor(event);
    if (isRedisError(event)) for (const group of groupsOf(event)) noteErrors(group, 1);
    else if (additions.length === 0) return;
    const db = database();
    const errors = [...unsentErrors];
    unsentErrors.clear();
    additions.push(...errors.map(([group, count]) => errorsIn(group, count)));
    await add(db, additions).catch(() => {
      for (const [group, count] of errors) noteErrors(group, count);
    });
  }

  return {
    onEvent,
    read: async () => readTotals(database()),
    recent: async (options) => readRecent(database(), options),
    series: async (options) => readSeries(database(), options),
    async prometheus() {
      const db = database();
      // One master's memory would pass for that of a whole cluster.
      const info = db.isCluster ? "" : db.query(() => ["INFO"], String, { kind: "aside" }).catch(() => "");
      return toPrometheus(await readTotals(db), await info);
    },
  };
}
