/** What both HTTP guards do, apart from finding a request's key. */

import { problemFor } from "../core/error-answers.js";
import { InvalidArgumentError, LockError, RequestRefusedError } from "../core/errors.js";
import { reportUncaught } from "../core/events.js";
import { withOwnAccount } from "../core/invocation.js";
import { keepAlive } from "../core/platform.js";
import { problem, unavailable } from "../core/problem.js";
import type { GuardSpace } from "../core/spaces.js";
import { claim } from "../guards/claim.js";
import { guardClient } from "../guards/claim-space.js";
import { type ClaimRequest, GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "../guards/options.js";
import type { Work } from "../lease/types.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { readInteger } from "../util/input.js";
import type { Fingerprints } from "./fingerprint.js";
import { firstRun, type Remembering } from "./first-run.js";
import { type Body, readBody } from "./request-body.js";
import { replayOf, type StoredResponse } from "./stored-response.js";

export type Awaitable<T> = T | PromiseLike<T>;

/** What the platform passes after the request, such as `env` and `ctx`. */
// biome-ignore lint/suspicious/noExplicitAny: a type parameter here keeps TypeScript from inferring the event's type.
export type PlatformArguments = any[];

export interface HttpGuardOptions extends GuardOptions {
  /** A request with a larger body is answered with 413. Default 25 MiB. */
  maxBodyBytes?: number | string | undefined;
}

export const HTTP_GUARD_OPTIONS = ["maxBodyBytes", ...GUARD_OPTIONS] as const;

/** GitHub's events, the largest that any sender documents, have up to 25 MB. */
const DEFAULT_MAX_BODY_BYTES = 25 * 1024 * 1024;

export interface Policy extends Remembering {
  /** The name that users know the guard by. */
  guard: string;
  /** What its `error` events are named. */
  name: string;
  space: GuardSpace;
  /** The answer to a duplicate when only the status of the first answer is known. */
  withoutBody(stored: StoredResponse): Response;
  retryAfterMs(claimLeftMs: number): number;
}

export interface ResponseGuard {
  /** Reads the body, and lets all of the answering finish even if the sender disconnects. */
  withBody(request: Request, answer: (body: Body) => Promise<Response>): Promise<Response>;
  respond(key: string, handle: Work<Response>, fingerprints?: Fingerprints): Promise<Response>;
  /** Tells the program why a request was refused, since only the sender sees the answer. */
  report(error: LockError): void;
  /** Turns the refusal of an id or a scope that the program gave into its 400, and reports it. */
  readOrReport(read: () => string): string | Response;
}

/** A failure that says nothing about the request, so that its sender should try again. */
export const isOutage = (error: unknown): error is LockError =>
  error instanceof LockError && !(error instanceof InvalidArgumentError);

const mismatch = (): Response => problem("mismatch", "This key was used for a different request.");

/** Checks the options at once, so that a mistake shows at start-up and not on the first delivery. */
export function responseGuard(locks: Locks, options: HttpGuardOptions, policy: Policy): ResponseGuard {
  const { maxBodyBytes = DEFAULT_MAX_BODY_BYTES, ...guardOptions } = options;
  const mostBytes = readInteger("maxBodyBytes", maxBodyBytes, 0);
  const client = guardClient(clientOf(locks), policy.space);
  client.store.assertSingle(policy.guard);
  const template = { ...readClaimRequest(client, policy.guard, guardOptions), keepMs: policy.keepMs };

  const report = (error: LockError): void => reportUncaught(client, policy.name, error);

  function reported(refusal: Response, why: string, options?: ErrorOptions): Response {
    report(new RequestRefusedError(`${policy.guard} answered ${refusal.status}: ${why}`, options));
    return refusal;
  }

  /** Throws any error that is no refusal. */
  const refusalFor = (cause: unknown): Response =>
    reported(problemFor(cause), Object(cause).message, { cause });

  function readOrReport(read: () => string): string | Response {
    try {
      return read();
    } catch (error) {
      return refusalFor(error);
    }
  }

  function withBody(request: Request, answer: (body: Body) => Promise<Response>): Promise<Response> {
    async function readAndAnswer(): Promise<Response> {
      const body = await readBody(request, mostBytes);
      if (body) return answer(body);
      const refusal = problem("too-large", `The body is over ${mostBytes} bytes.`);
      return reported(refusal, `the body is over \`maxBodyBytes\`, which is ${mostBytes}.`);
    }
    return keepAlive(withOwnAccount(client.subrequests(), readAndAnswer), template.waitUntil);
  }

  async function respond(
    key: string,
    handle: Work<Response>,
    { envelope, ...fingerprints }: Partial<Fingerprints> = {},
  ): Promise<Response> {
    // Missing credentials are the program's fault, so they are thrown and not blamed on the sender.
    client.store.database(policy.guard);
    const request: ClaimRequest = { ...template, spec: { ...template.spec, name: key }, ...fingerprints };
    const claimed = await claim(client, request).catch((error) => {
      if (!isOutage(error)) return refusalFor(error);
      // The failure of Redis or of the heartbeat has already gone to `onEvent`.
      client.logUnheard(error);
      return unavailable();
    });
    if (claimed instanceof Response) return claimed;
    if (claimed.status === "stored") {
      const stored: StoredResponse = JSON.parse(claimed.payload);
      if (envelope && stored.envelope && envelope !== stored.envelope) return mismatch();
      return replayOf(stored) ?? policy.withoutBody(stored);
    }
    if (claimed.status === "running") {
      const retryAfterMs = policy.retryAfterMs(claimed.busy.retryAfterMs);
      return problem("busy", "The first request with this key is still being handled.", { retryAfterMs });
    }
    if (claimed.status !== "claimed") return mismatch();
    return firstRun(claimed, handle, policy, envelope);
  }

  return { withBody, respond, report, readOrReport };
}
