/** Checked by `tsc`: each library's clients are taken as they are. */
import { createLocks } from "edgelock";
import { redisMetrics } from "edgelock/metrics";
import { Cluster, Redis } from "ioredis";
import { createClient, createClientPool, createCluster, createSentinel, RESP_TYPES } from "redis";

createLocks({ redis: new Redis() });
createLocks({ redis: new Cluster([]) });
createLocks({ redis: createClient() });
createLocks({ redis: createClient({ RESP: 2 }).withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer }) });
createLocks({ redis: createClientPool() });
createLocks({ redis: createCluster({ rootNodes: [] }) });
createLocks({ redis: createSentinel({ name: "main", sentinelRootNodes: [] }) });
createLocks({ redis: [new Redis(), createClient(), new Redis()] });
redisMetrics({ redis: new Redis() });

// @ts-expect-error The client must be awaited.
createLocks({ redis: createClient().connect() });
// @ts-expect-error A URL is no client.
createLocks({ redis: "redis://localhost" });
