import { z } from "@hono/zod-openapi";
import { type Operation, operation } from "../operation.js";
import { Named, Names, position, Token, wholeNumber } from "../schemas.js";

const Holder = z
  .object({
    token: Token,
    mode: z.enum(["write", "read"]),
    holds: z.int(),
    label: z.string(),
    heldMs: z.int(),
    remainingMs: z.int(),
    permits: z.int().optional(),
    limit: z.int().optional(),
    names: z.array(z.string()).describe("All the names of a multi-lock.").optional(),
    isHandedOff: z.literal(true).optional(),
  })
  .openapi("Holder");

const kind = z
  .enum(["lock", "once", "singleFlight", "webhook", "request", "debounce"])
  .describe("`lock` (the default), or a kind of guard for its running claims.")
  .optional();

const LockInfo = z.object({ holders: z.array(Holder), waiters: z.int() });

export const inspectionOperations: Operation[] = [
  operation({
    path: "/v1/locks/inspect",
    summary: "See who holds a lock, and how many wait",
    body: Named,
    reply: LockInfo,
    run: (body, { locks }) => locks.inspect(body.name),
  }),
  operation({
    path: "/v1/locks/list",
    summary: "List held locks, a page at a time",
    body: z.strictObject({
      prefix: z.string().describe("Only names that start with this text.").optional(),
      kind,
      includeUnheld: z.boolean().describe("Also names that have waiters but no holder.").optional(),
      cursor: position("From the page before."),
    }),
    reply: z.object({
      locks: z.array(LockInfo.extend({ name: z.string() })),
      cursor: z.string().describe("Absent on the last page. A page before that may be empty.").optional(),
    }),
    run: (body, { locks }) => locks.list(body),
  }),
  operation({
    path: "/v1/locks/force-release",
    summary: "Free a stuck holder",
    body: z.strictObject({ name: Names, token: wholeNumber("The token that `inspect` showed."), kind }),
    reply: z.object({ released: z.boolean().describe("False if no holder has that token.") }),
    role: "admin",
    run: async ({ name, ...options }, { locks }) => ({ released: await locks.forceRelease(name, options) }),
  }),
];
