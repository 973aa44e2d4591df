/** A heartbeat whose renewals come from another process. The holder only keeps a stream open to that process. */

import type { Heartbeat, HeartbeatLease } from "../client/heartbeat.js";
import { backoffMs } from "../util/backoff.js";
import { ignore, now, sleep } from "../util/time.js";
import { type Link, LinkRefused, loseFor, type OpenStream, openLink } from "./link.js";
import type { StreamRequest } from "./messages.js";

type Connect = (limitMs: number) => Promise<Link>;

const START_TRIES = 3;

const isGone = (error: unknown): error is LinkRefused => error instanceof LinkRefused && error.status === 410;

const pause = (lease: HeartbeatLease, startedAt: number): Promise<void> =>
  sleep(backoffMs(100 + now() - startedAt, lease.ttlMs / 6), lease.stopped);

async function firstLink(connect: Connect, lease: HeartbeatLease): Promise<Link> {
  const startedAt = now();
  const deadline = startedAt + START_TRIES * lease.timeoutMs;
  for (let failures = 1; ; failures++) {
    try {
      return await connect(deadline - now());
    } catch (error) {
      if (isGone(error)) {
        throw new Error(
          "It cannot find the lease. Its Redis credentials and EDGELOCK_PREFIX must be the holder's.",
        );
      }
      const isLasting = error instanceof LinkRefused && error.status < 500;
      if (isLasting || failures === START_TRIES || now() >= deadline) throw error;
      await pause(lease, startedAt);
    }
  }
}

/** Tries for as long as the lease lasts. */
async function nextLink(connect: Connect, lease: HeartbeatLease): Promise<Link> {
  for (const startedAt = now(); ; ) {
    try {
      return await connect(Math.min(START_TRIES * lease.timeoutMs, Math.max(250, lease.ttlMs / 3)));
    } catch (error) {
      if (isGone(error)) loseFor(lease, error.reason);
      lease.stopped.throwIfAborted();
      lease.report(`The heartbeat could not reconnect. ${(error as Error)?.message}`);
      await pause(lease, startedAt);
    }
  }
}

async function stayLinked(first: Link, connect: Connect, lease: HeartbeatLease): Promise<never> {
  for (let link = first; ; ) {
    const linkedAt = now();
    const cause = await link.failing;
    if (cause !== "rotate") lease.report(`The heartbeat's stream ${cause}.`);
    // Streams that break as soon as they open must not be reopened at full speed.
    await sleep(Math.max(0, linkedAt + lease.ttlMs / 6 - now()), lease.stopped);
    const next = await nextLink(connect, lease);
    link.close();
    link = next;
  }
}

export function streamedHeartbeat(open: OpenStream): Heartbeat {
  return {
    async start(lease) {
      const body = JSON.stringify({
        lease: lease.delegate(),
        maxHold: lease.maxHoldMs,
      } satisfies StreamRequest);
      const connect: Connect = (limitMs) => openLink(open, body, lease, limitMs);
      stayLinked(await firstLink(connect, lease), connect, lease).catch(ignore);
    },
  };
}
