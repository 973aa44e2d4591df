import type { ReactNode } from "react";
import { locks, redis } from "../../lib/locks";

/** Stands in for a slow or metered API, and counts its calls. */
async function loadRate(): Promise<{ euro: number; loadedAt: Date }> {
  await redis.incr("rate-loads");
  return { euro: 0.92, loadedAt: new Date() };
}

/** However many visitors come at once, on however many instances, the rate is loaded once a minute. */
export default async function Rates(): Promise<ReactNode> {
  const { euro, loadedAt } = await locks.singleFlight("rate:euro", loadRate, { cacheFor: "60s" });
  return <p>{`A dollar buys ${euro} euros, as of ${loadedAt.toISOString()}.`}</p>;
}
