/** Webhooks whose handler has several steps, each in a `once`. */
import type { Lease } from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import type { Caller, Workload } from "./caller.js";
import { ask, tell } from "./channel.js";
import { tellingResults } from "./guard-workloads.js";
import { trueTime } from "./history.js";
import { STEPS, TTL_MS } from "./order.js";

async function deliver(caller: Caller): Promise<void> {
  const id = (await ask({ type: "job", queue: "webhooks" })) as number;
  const [key, { locks, told }] = [`event:${id}`, tellingResults(caller)];

  async function step(name: string): Promise<void> {
    const stepKey = `step:${id}:${name}`;
    async function work(lease: Lease): Promise<string> {
      const witness = caller.witness(lease, { kind: "step" });
      await caller.pause();
      witness.look();
      caller.failSometimes(0.05);
      tell({ type: "stepped", key, step: name, at: trueTime() });
      return newId();
    }
    // It outlasts the guard's claim, so a redelivery can find it still running.
    told(
      stepKey,
      await caller.waiting(stepKey, work, (enter) => locks.once(stepKey, enter, { ttl: 2 * TTL_MS })),
    );
  }

  const heartbeat = caller.random() < 0.5 ? false : undefined;
  const options = { name: "hook", verify: () => true, key: () => id, heartbeat } as const;
  const guarded = caller.release.webhookGuard(locks, options, async (_, { lease }) => {
    const witness = caller.witness(lease, { kind: "webhook" });
    for (const name of STEPS) await step(name);
    witness.look();
    return new Response(null, { status: 204 });
  });

  const { ok } = await guarded(new Request("http://localhost/", { method: "POST", body: `{"id":${id}}` }));
  if (!ok) return;
  tell({ type: "acknowledged", key, at: trueTime() });
  tell({ type: "job done", queue: "webhooks", id });
}

export const WEBHOOK: Workload = { weight: 3, run: deliver };
