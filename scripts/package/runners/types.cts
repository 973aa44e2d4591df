import { createLocks, LockBusyError } from "edgelock";
import { idempotencyGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import { counter } from "edgelock/objects";
import { embeddedRedis } from "edgelock/testing";

export async function use(error: unknown): Promise<number> {
  const { redis } = await embeddedRedis();
  const locks = createLocks({ redis });
  nodeHandler(idempotencyGuard(locks, { scope: () => "user" }, () => new Response()));
  // @ts-expect-error: these are real types, so a number is no name.
  counter(locks, 1);
  return error instanceof LockBusyError ? error.retryAfterMs : locks.withLock("a", (lease) => lease.token);
}
