import { createLocks } from "edgelock";
import { expect, onTestFinished, test } from "vitest";
import { startRedisCluster } from "../../tooling/redis-cluster.js";
import { holdersOf, until } from "../support/helpers.js";
import { clusterClientOf, LIBRARIES } from "./clients.js";

// A host that dies closes no connection, so its master only falls silent.
test.for(["kill", "freeze"])("after a master's %s, calls go on with its replica", async (fault) => {
  const cluster = await startRedisCluster();
  onTestFinished(cluster.close);
  const clients = [];
  for (const library of LIBRARIES) {
    const redis = await clusterClientOf(library, cluster);
    // The tag "a" is on the last master, and "b" on the first.
    const name = `{a}${library}`;
    const locks = createLocks({ redis });
    clients.push({
      name,
      locks,
      hasty: createLocks({ redis, timeout: 200 }),
      lease: await locks.acquire(name, { ttl: "5min" }),
    });
  }
  await until(async () => expect(await cluster.replicas[2].command("DBSIZE")).toBe(2));
  await cluster.masters[2][fault]();

  for (const { locks } of clients) expect(await locks.withLock("{b}", () => "ran")).toBe("ran");
  for (const { name, locks, hasty, lease } of clients) {
    await until(() => hasty.inspect(name), 40_000);
    expect(await locks.tryAcquire(name)).toBe(null);
    expect((await locks.list({ cursor: "0002" })).locks).toContainEqual(expect.objectContaining({ name }));
    await lease.release();
    expect(await holdersOf(locks, name)).toEqual([]);
  }
});
