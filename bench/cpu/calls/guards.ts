/** The HTTP guards, bare and as Hono middleware, beside parsing the same body. */
import * as middleware from "edgelock/hono";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { Hono, type MiddlewareHandler } from "hono";
import type { Scene, Workload, Workloads } from "../serve.js";

const answer = (): Response => new Response("ok");
const IDEMPOTENCY = { scope: () => "user" };
const webhook = ({ id }: Scene) => ({
  name: "shop",
  verify: (body: string) => ({ event: JSON.parse(body) }),
  key: () => id,
});

async function expectOk(answering: Response | Promise<Response>): Promise<void> {
  const text = await (await answering).text();
  if (text !== "ok") throw new Error(`The guard answered ${text}`);
}

const idempotent = (body: string): Workload => ({
  body,
  call: ({ locks, request }) => expectOk(idempotencyGuard(locks, IDEMPOTENCY, answer)(request)),
  bare: async ({ request }) => void (await request.json()),
});

const inHono = (body: string, guard: (scene: Scene) => MiddlewareHandler): Workload => ({
  body,
  call: (scene) => expectOk(new Hono().post("*", guard(scene), answer).fetch(scene.request)),
  bare: ({ request }) => expectOk(new Hono().post("*", (c) => c.req.json().then(answer)).fetch(request)),
});

const guardsOn = (body: string): Workloads => ({
  [`idempotencyGuard, ${body}`]: idempotent(body),
  [`webhookGuard, ${body}`]: {
    ...idempotent(body),
    call: (scene: Scene) => expectOk(webhookGuard(scene.locks, webhook(scene), answer)(scene.request)),
  },
  [`Hono idempotencyGuard, ${body}`]: inHono(body, ({ locks }) =>
    middleware.idempotencyGuard(locks, IDEMPOTENCY),
  ),
  [`Hono webhookGuard, ${body}`]: inHono(body, (scene) =>
    middleware.webhookGuard(scene.locks, webhook(scene)),
  ),
});

export const GUARDS: Workloads = { ...guardsOn("small JSON"), ...guardsOn("1 MB of JSON") };

/** Measured for their memory. */
export const AWKWARD_BODIES: Workloads = Object.fromEntries(
  ["250 KiB form", "250 KiB of deep JSON", "2,000 files", "24 MiB upload"].map((body) => [
    `idempotencyGuard, ${body}`,
    idempotent(body),
  ]),
);
