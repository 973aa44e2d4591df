import { z } from "@hono/zod-openapi";
import { inspectMany, inspectWithStuck } from "../../src/survey/inspect-many.js";
import { scan } from "../../src/survey/scan.js";
import { search } from "../../src/survey/search.js";
import { readInteger } from "../../src/util/input.js";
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
    nameCount: z.int().describe("How many they are, if they are too long to store.").optional(),
    isHandedOff: z.literal(true).optional(),
  })
  .openapi("Holder");

const Kind = z.enum(["lock", "once", "singleFlight", "webhook", "request", "debounce"]);

const Target = z.strictObject({ kind: Kind, name: z.string().min(1) });

const kind = Kind.describe("`lock` (the default), or a kind of guard for its running claims.").optional();

const LockInfo = z.object({
  holders: z.array(Holder),
  waiters: z.int().describe("At least this many wait. Callers in one line in one process count as one."),
});

const Pages = z.strictObject({
  cursor: z
    .string()
    .regex(/^\d{1,20}$/, "must be the cursor of an earlier call")
    .describe("From the call before.")
    .optional(),
  pages: wholeNumber("At most how many pages of about 1,000 keys to read: 1 (the default) to 10.").optional(),
});

const Scanned = z.object({
  cursor: z.string().describe("Absent once the whole database has been read.").optional(),
  scannedKeys: z.int().describe("About how many keys this call looked at."),
  totalKeys: z.int().describe("The database's size, from a first call that gives a cursor.").optional(),
});

const Match = z.object({
  kind: z.enum([...Kind.exclude(["lock"]).options, "inventory"]),
  name: z.string().describe("As `locks/list` shows it. A webhook's is `<endpoint>:<event id>`."),
  isExact: z.boolean().describe("False if the id is only a part of the key."),
});

export const inspectionOperations: Operation[] = [
  operation({
    path: "/v1/locks/inspect",
    summary: "See who holds a lock, and at least how many wait",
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
    path: "/v1/locks/scan",
    summary: "Find the names of every kind that are in use, or were in the last minute",
    body: Pages,
    reply: Scanned.extend({ found: z.array(Target) }),
    run: ({ cursor, pages = 1 }, { client }) =>
      scan(client.store.database("scan"), cursor, readInteger("pages", pages, 1, 10)),
  }),
  operation({
    path: "/v1/guards/search",
    summary: "Find the records that an id has, under every kind and endpoint",
    body: Pages.extend({
      id: z.string().describe("An event's id, a guard's key or an inventory's name."),
      scope: z.string().describe("Finds an idempotent request: what its guard's `scope` gave.").optional(),
      name: z.string().describe("That guard's name, if it has one.").optional(),
    }),
    reply: Scanned.extend({ found: z.array(Match).describe("A later call may give the same again.") }),
    run: ({ cursor, pages = 1, ...sought }, { locks }) =>
      search(locks, sought, cursor, readInteger("pages", pages, 1, 10)),
  }),
  operation({
    path: "/v1/locks/inspect-many",
    summary: "See who holds each of many locks and claims",
    body: z.strictObject({
      targets: z.array(Target).max(5000),
      withStuck: z
        .boolean()
        .describe("Also the names whose callers are kept waiting or turned away.")
        .optional(),
    }),
    reply: z.object({
      locks: z
        .array(LockInfo.extend({ ...Target.shape, isStuck: z.literal(true).optional() }))
        .describe("Only those that are held or waited for."),
      waiting: z.int().describe("At least this many wait for them. One that waits for several counts once."),
    }),
    mostBodyKib: 16_384,
    run: async ({ targets, withStuck }, { client }) =>
      (withStuck ? inspectWithStuck : inspectMany)(client.store.database("inspect"), targets),
  }),
  operation({
    path: "/v1/keys/role",
    summary: "See which of the Worker's keys this is. It does not ask Redis",
    body: z.strictObject({}),
    reply: z.object({ role: z.enum(["api", "admin"]) }),
    run: async (_, { role }) => ({ role }),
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
