import type { Client } from "../client.js";
import type { LockEvent } from "../events.js";
import { type RedisMetrics, redisMetrics } from "../metrics/index.js";
import { connectionIn, serverClient } from "../server/client.js";
import type { Env } from "./env.js";

const FREE_PLAN_SUBREQUESTS = 50;
const KEPT_FOR_METRICS = 4;

// Shared between requests, so that errors counted while Redis is down are written once it is back.
let metrics: RedisMetrics | undefined;

export function metricsFor(env: Env): RedisMetrics {
  metrics ??= redisMetrics(connectionIn(env));
  return metrics;
}

export function clientFor(env: Env, sharedId?: string): Client {
  const isCounting = /^\s*(true|1|on|yes)\s*$/i.test(String(env.METRICS));
  const onEvent = isCounting ? (event: LockEvent) => metricsFor(env).onEvent(event) : undefined;
  return serverClient(env, { requestBudget: FREE_PLAN_SUBREQUESTS - KEPT_FOR_METRICS, sharedId, onEvent });
}
