import { backendFromBindings, connectionIn } from "../src/cloudflare/bindings.js";
import type { LockEvent } from "../src/events.js";
import type { Backend } from "../src/lock/backend.js";
import { type RedisMetrics, redisMetrics } from "../src/metrics/index.js";
import type { Env } from "./env.js";

const FREE_PLAN_SUBREQUESTS = 50;
const KEPT_FOR_METRICS = 4;

// Shared between requests, so that errors counted while Redis is down are written once it is back.
let metrics: RedisMetrics | undefined;

export function metricsFor(env: Env): RedisMetrics {
  metrics ??= redisMetrics(connectionIn(env));
  return metrics;
}

export function backendFor(env: Env): Backend {
  const isCounting = /^\s*(true|1|on|yes)\s*$/i.test(String(env.METRICS));
  const onEvent = isCounting ? (event: LockEvent) => metricsFor(env).onEvent(event) : undefined;
  return backendFromBindings(env, FREE_PLAN_SUBREQUESTS - KEPT_FOR_METRICS, onEvent);
}
