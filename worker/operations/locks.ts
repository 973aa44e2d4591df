import { z } from "@hono/zod-openapi";
import { readRequest } from "../../src/acquire/options.js";
import { grantForTicket } from "../../src/acquire/resume.js";
import { grantFor } from "../../src/acquire/take.js";
import { openRenewalStream } from "../../src/cloudflare/durable-heartbeat.js";
import { RedisUnavailableError } from "../../src/core/errors.js";
import { carriedEither, carriedLease } from "../../src/guards/carried.js";
import { fromHandle, LEASE, TICKET } from "../../src/store/handle.js";
import { readTtl } from "../../src/store/spec.js";
import { handed, standingOf } from "../calls/grants.js";
import { confirming, type Operation, operation } from "../operation.js";
import { duration, Names, readCappedWait, Standing, wait, wholeNumber } from "../schemas.js";

const lease = z.string().describe("The secret that stands for a hold, as `acquire` or `resume` gave it.");
const leaseOrClaim = z.string().describe("A lock's `lease`, or a guard's `claim`.");
const Lease = Standing.extend({ lease }).openapi("Lease");

export const lockOperations: Operation[] = [
  operation({
    path: "/v1/locks/acquire",
    summary: "Wait for a lock and take it",
    body: z.strictObject({
      name: Names.describe("One name, or up to 100 that are taken all at once."),
      ttl: duration("How long the lease lasts: 100 ms to 24 h, by default 30 s.").optional(),
      wait: wait("10s"),
      mode: z.enum(["write", "read"]).describe("The default is `write`. Readers share the lock.").optional(),
      fair: z.boolean().describe("Nobody passes this caller in the queue.").optional(),
      limit: wholeNumber("Makes the lock a semaphore with this many permits in all.").optional(),
      permits: wholeNumber("How many permits to take, by default 1.").optional(),
      reenter: z.string().describe("A held lease on the same name, to add a hold to.").optional(),
      label: z.string().describe("Free text that `inspect` shows.").optional(),
    }),
    reply: Lease,
    problems: ["busy", "gone"],
    takesIdempotencyKey: true,
    async run({ name, reenter, wait, ...options }, { client, signal }) {
      const request = readRequest(client, name, { ...options, wait: readCappedWait(wait), signal });
      const outer = reenter === undefined ? undefined : fromHandle(LEASE, reenter, "reenter");
      return handed(await grantFor(client, request, outer));
    },
  }),
  operation({
    path: "/v1/locks/checkpoint",
    summary: "Extend a lease",
    body: z.strictObject({
      lease: leaseOrClaim,
      ttl: duration("The least time to leave, by default the lease's own.").optional(),
    }),
    reply: Standing,
    problems: ["gone"],
    async run({ lease, ttl }, { client }) {
      const active = carriedEither(client, lease);
      return standingOf(await active.extend({ ttlMs: readTtl(ttl ?? active.hold.ttlMs) }));
    },
  }),
  confirming("released", {
    path: "/v1/locks/release",
    summary: "Free a hold. Safe to repeat",
    body: z.strictObject({ lease }),
    problems: ["gone"],
    run: async ({ lease }, { client }) => carriedLease(client, LEASE, lease).release(),
  }),
  operation({
    path: "/v1/locks/downgrade",
    summary: "Turn a write lease into a read lease",
    body: z.strictObject({ lease }),
    reply: Lease,
    problems: ["gone"],
    run: async ({ lease }, { client }) => handed(await carriedLease(client, LEASE, lease).downgrade()),
  }),
  operation({
    path: "/v1/locks/hand-off",
    summary: "Exchange a lease for a ticket that one taker can resume",
    body: z.strictObject({
      lease,
      ttl: duration("How long the ticket is good for, by default the lease's own.").optional(),
    }),
    reply: z.object({ ticket: z.string() }),
    problems: ["gone"],
    async run({ lease, ttl }, { client }) {
      const active = carriedLease(client, LEASE, lease);
      return { ticket: await active.handOff(readTtl(ttl ?? active.hold.ttlMs)) };
    },
  }),
  operation({
    path: "/v1/locks/resume",
    summary: "Take over a handed-off lease",
    body: z.strictObject({ ticket: z.string() }),
    reply: Lease,
    problems: ["gone"],
    takesIdempotencyKey: true,
    run: async ({ ticket }, { client, signal }) =>
      handed(await grantForTicket(client, fromHandle(TICKET, ticket), signal)),
  }),
  operation({
    path: "/v1/locks/heartbeat",
    summary: "Have a lease renewed for as long as this stream stays open",
    body: z.strictObject({
      lease: leaseOrClaim,
      maxHold: duration("How long after the grant renewals stop, by default 15 min.").optional(),
    }),
    reply: z.string().describe("Events whose JSON data has a `type`: renewed, ping, rotate, done or lost."),
    replyType: "text/event-stream",
    problems: ["gone"],
    async run(body, { env }) {
      if (typeof env.HEARTBEAT?.newUniqueId !== "function") {
        throw new RedisUnavailableError(
          "This Worker has no Durable Object bound as HEARTBEAT. Bind HeartbeatObject, or renew with locks/checkpoint.",
          "refused",
        );
      }
      return openRenewalStream(env.HEARTBEAT, JSON.stringify(body)).catch((cause) => {
        throw new RedisUnavailableError("The heartbeat object did not answer.", "unreachable", { cause });
      });
    },
  }),
];
