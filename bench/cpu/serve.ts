/** What runs inside the measured process: one call a request. */
import { Redis } from "@upstash/redis";
import type { Locks, LocksOptions } from "../../src/index.js";

export interface Scene {
  locks: Locks;
  redis: Redis;
  env: object;
  request: Request;
  /** New for each call. */
  id: string;
}

export interface Workload {
  call(scene: Scene): Promise<unknown>;
  /** The same input without edgelock. The bare side also makes as many plain requests as the call does. */
  bare?(scene: Scene): unknown;
  /** The name of a body in `bodies.ts` for the request to carry. */
  body?: string;
}

export type Workloads = Record<string, Workload | Workload["call"]>;

export const workloadOf = (given: Workloads[string]): Workload =>
  typeof given === "function" ? { call: given } : given;

export interface Order {
  /** Without one, the request is answered at once. */
  workload?: string;
  /** Set for the bare side. */
  bareRequests?: number;
}

async function runBare({ bare }: Workload, scene: Scene, requests: number): Promise<void> {
  const value = (await bare?.(scene)) ?? 1;
  for (let sent = 0; sent < requests; sent++) await scene.redis.set("bare", sent === 0 ? value : 1);
}

/** As in most Workers, the clients are made anew for each request. */
export const workerFor = (workloads: Workloads, createLocks: (options: LocksOptions) => Locks) => ({
  async fetch(request: Request, env: Record<string, string | undefined>): Promise<Response> {
    const { workload: name = "", bareRequests }: Order = JSON.parse(request.headers.get("order") ?? "{}");
    if (!workloads[name]) return new Response();
    const workload = workloadOf(workloads[name]);
    const redis = new Redis({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN });
    const scene = { redis, env, request, id: crypto.randomUUID() };
    if (bareRequests === undefined) await workload.call({ ...scene, locks: createLocks({ redis }) });
    else await runBare(workload, scene as Scene, bareRequests);
    return new Response();
  },
});
