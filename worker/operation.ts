/** An operation is one POST route: what it takes, what it gives, and the SDK call between the two. */

import { createRoute, type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import { bodyLimit } from "hono/body-limit";
import type { Client } from "../src/client/client.js";
import { withOwnAccount } from "../src/core/invocation.js";
import { keepAlive } from "../src/core/platform.js";
import { PROBLEMS, type ProblemCode, problem } from "../src/core/problem.js";
import type { Locks } from "../src/index.js";
import { locksOn } from "../src/locks/create-locks.js";
import { type Role, requireRole, type Served } from "./auth.js";
import type { Clients } from "./connections.js";
import { type Env, settingsIn } from "./env.js";
import { nullAsAbsent } from "./nulls.js";
import { retryIdFor } from "./retry-id.js";
import { Problem, RetryHeaders } from "./schemas.js";

export type App = OpenAPIHono<Served>;

export interface Context {
  env: Env;
  clients: Clients;
  client: Client;
  locks: Locks;
  /** The role of the key that the caller sent. */
  role: Role;
  /** Aborts when the caller disconnects. */
  signal: AbortSignal;
}

export interface Operation<Body extends z.ZodObject = z.ZodObject, Reply extends z.ZodType = z.ZodType> {
  path: `/v1/${string}/${string}`;
  summary: string;
  body: Body;
  reply: Reply;
  /** The reply's media type, if it is not JSON. `run` then makes the response itself. */
  replyType?: string;
  /** The problems that this operation can answer with, beyond those common to all. */
  problems?: ProblemCode[];
  role?: Role;
  takesIdempotencyKey?: boolean;
  mostBodyKib?: number;
  /** Optional fields for which `null` is refused, and not taken for their absence. */
  neverNull?: string[];
  run(body: z.output<Body>, context: Context): Promise<z.input<Reply> | Response>;
}

/** Ties the types of `run` to the schemas beside it. */
export const operation = <Body extends z.ZodObject, Reply extends z.ZodType>(
  spec: Operation<Body, Reply>,
): Operation => spec;

/** An operation with nothing to report but that it worked, as in `{ "released": true }`. */
export const confirming = <Body extends z.ZodObject>(
  word: string,
  spec: Omit<Operation<Body, z.ZodUnknown>, "reply">,
): Operation =>
  operation({
    ...spec,
    reply: z.object({ [word]: z.literal(true) }),
    run: (body, context) => spec.run(body, context).then(() => ({ [word]: true as const })),
  });

export const problemResponses = (codes: ProblemCode[]): RouteConfig["responses"] =>
  Object.fromEntries(
    codes.map((code) => {
      const { status, title } = PROBLEMS[code];
      const alike = codes.filter((each) => PROBLEMS[each].status === status);
      const description = `${title}, with the code ${alike.map((each) => `\`${each}\``).join(" or ")}`;
      return [status, { description, content: { "application/problem+json": { schema: Problem } } }];
    }),
  );

function routeOf(spec: Operation): RouteConfig {
  const { path, summary, role = "api", replyType = "application/json", problems = [] } = spec;
  const [, , group = "", action = ""] = path.split("/");
  return createRoute({
    method: "post",
    path,
    operationId: `${group}-${action}`,
    tags: [group],
    summary,
    security: [{ [`${role}Key`]: [] }],
    request: {
      ...(spec.takesIdempotencyKey && { headers: RetryHeaders }),
      body: {
        required: true,
        content: { "application/json": { schema: nullAsAbsent(spec.body, spec.neverNull) } },
      },
    },
    responses: {
      200: { description: "OK", content: { [replyType]: { schema: spec.reply } } },
      ...problemResponses(["invalid", "unauthorized", "too-large", "internal", "unavailable", ...problems]),
    },
  });
}

export function serve(app: App, spec: Operation, clients: Clients): void {
  const { path, role = "api", mostBodyKib = 256 } = spec;
  const onError = (): Response => problem("too-large", `The body is over ${mostBodyKib} KiB.`);
  app.post(path, requireRole(role), bodyLimit({ maxSize: mostBodyKib * 1024, onError }));

  app.openapi(routeOf(spec), async (c) => {
    const body: Record<string, unknown> = c.req.valid("json" as never);
    const headers: z.output<typeof RetryHeaders> | undefined = c.req.valid("header" as never);
    const key = spec.takesIdempotencyKey ? headers?.["idempotency-key"] : undefined;
    const env = settingsIn(c.env);
    const client = clients.clientFor(env, key && (await retryIdFor(path, key, body)));
    const context = {
      env,
      clients,
      client,
      locks: locksOn(client),
      role: c.var.edgelockRole,
      signal: c.req.raw.signal,
    };
    // Kept alive so that a caller who disconnects still leaves the queue, or still releases.
    const reply = await keepAlive(withOwnAccount(client.subrequests(), () => spec.run(body, context)));
    return (reply instanceof Response ? reply : c.json(reply)) as never;
  });
}
