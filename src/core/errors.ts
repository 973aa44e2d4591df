import { problem, unavailable } from "./problem.js";

/** The base of every error that edgelock throws. Tell them apart with `instanceof` or by `name`. */
export abstract class LockError extends Error {
  /** What each of our classes is known by in every copy of the package. A minifier leaves it alone. */
  protected static readonly edgelockClass: string = "LockError";

  // biome-ignore-start lint/complexity/noThisInStatic: `this` is the class to the right of `instanceof`.
  /** Also true of an error from another copy of the package. A user's own subclass is matched as usual. */
  static override [Symbol.hasInstance]<T>(
    this: { prototype: T },
    value: unknown,
  ): value is LockError extends T ? AnyLockError : T {
    if (!Object.hasOwn(this, "edgelockClass")) return super[Symbol.hasInstance](value);
    const edgelockClass = Reflect.get(this, "edgelockClass");
    for (let link = Object.getPrototypeOf(Object(value)); link; link = Object.getPrototypeOf(link)) {
      if (link.constructor?.edgelockClass === edgelockClass) return true;
    }
    return false;
  }
  // biome-ignore-end lint/complexity/noThisInStatic: see above.
}

/** Each of the errors, so that a check of `name` narrows the type. */
export type AnyLockError =
  | BackgroundWorkError
  | CommitUnknownError
  | ConflictError
  | HeartbeatError
  | InvalidArgumentError
  | LeaseLostError
  | LoadFailedError
  | LockBusyError
  | MessagesMissedError
  | RedisUnavailableError
  | RequestRefusedError;

/** Others held the lock for the whole wait, or its queue is full. Nothing was taken. */
export class LockBusyError extends LockError {
  protected static override readonly edgelockClass: string = "LockBusyError";
  override readonly name = "LockBusyError";
  /** `"rate-limited"` is a rate limiter's refusal. */
  readonly reason: "busy" | "rate-limited";
  /** An estimate of when another try is worth making. */
  readonly retryAfterMs: number;
  /** The name or names that were asked for. */
  readonly lock: string | readonly string[];
  /** The label of the holder in the way, if it has one. */
  readonly blockedBy: string | undefined;

  constructor(
    message: string,
    retryAfterMs: number,
    about?: { lock: LockBusyError["lock"]; blockedBy?: string | undefined; reason?: LockBusyError["reason"] },
  ) {
    super(about?.blockedBy ? `${message} It is held by ${JSON.stringify(about.blockedBy)}.` : message);
    this.lock = about?.lock ?? [];
    this.blockedBy = about?.blockedBy;
    this.retryAfterMs = retryAfterMs;
    this.reason = about?.reason ?? "busy";
  }

  /** 409, or 429 for a rate limiter, with `Retry-After` and no name or label. Hono answers with it by itself. */
  getResponse(): Response {
    const detail = this.reason === "busy" ? "It is busy. Try again later." : "There were too many requests.";
    return problem(this.reason, detail, { retryAfterMs: Math.max(1, this.retryAfterMs) });
  }
}

const LOSS_REASONS = {
  lapsed: "it ran out",
  taken: "it ran out, and the lock has been granted since",
  forced: "it was force-released",
  released: "it was released",
  "handed-off": "it was handed off",
  spent: "its ticket was used or has expired",
} as const;

export type LossReason = keyof typeof LOSS_REASONS;

export const isLossReason = (value: unknown): value is LossReason =>
  Object.hasOwn(LOSS_REASONS, String(value));

/** The lease is over, so the work is no longer protected. */
export class LeaseLostError extends LockError {
  protected static override readonly edgelockClass: string = "LeaseLostError";
  override readonly name = "LeaseLostError";
  readonly reason: LossReason;
  /** The callback's value, if it had finished. Not enumerable, so that it stays out of logs. */
  declare readonly result?: unknown;

  constructor(reason: LossReason, finished?: { result: unknown }, advice?: string) {
    super(`The lease is over: ${LOSS_REASONS[reason]}.${advice ? ` ${advice}` : ""}`);
    this.reason = reason;
    if (finished) Object.defineProperty(this, "result", { value: finished.result });
  }
}

export type UnavailableReason = "unreachable" | "slow" | "auth" | "quota" | "subrequests" | "refused";

/** Redis gave no trustworthy answer. It says nothing about who holds the lock. */
export class RedisUnavailableError extends LockError {
  protected static override readonly edgelockClass: string = "RedisUnavailableError";
  override readonly name = "RedisUnavailableError";
  /** Only `"unreachable"` and `"slow"` are likely to pass by themselves. */
  readonly reason: UnavailableReason;
  /** 503, with `Retry-After` and no cause. Only an outage has it, since Hono logs no error that does. */
  declare readonly getResponse?: () => Response;

  constructor(message: string, reason: UnavailableReason = "unreachable", options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
    // A host that does not exist is a wrong URL.
    const isOutage = (reason === "unreachable" || reason === "slow") && !message.includes("ENOTFOUND");
    if (isOutage) Object.defineProperty(this, "getResponse", { value: unavailable });
  }
}

/** The call was misused. Nothing was taken or changed. */
export class InvalidArgumentError extends LockError {
  protected static override readonly edgelockClass: string = "InvalidArgumentError";
  override readonly name = "InvalidArgumentError";
  /** The argument or option at fault. */
  readonly argument: string;

  constructor(argument: string, problem: string, options?: ErrorOptions) {
    super(`\`${argument}\` ${problem}`, options);
    this.argument = argument;
  }
}

/** The heartbeat could not start. The work was not begun, and the lock was given back. */
export class HeartbeatError extends LockError {
  protected static override readonly edgelockClass: string = "HeartbeatError";
  override readonly name = "HeartbeatError";
}

/**
 * The load or debounced work that this call waited for threw, twice in a row. A later call starts afresh.
 * As an event, it says that a stale value was served, and its `cause` is the load's error.
 */
export class LoadFailedError extends LockError {
  protected static override readonly edgelockClass: string = "LoadFailedError";
  override readonly name = "LoadFailedError";
}

/** Work that was given to `holdUntil` failed, with its `cause`. It is only ever an event, since nobody awaits that work. */
export class BackgroundWorkError extends LockError {
  protected static override readonly edgelockClass: string = "BackgroundWorkError";
  override readonly name = "BackgroundWorkError";

  constructor(cause: unknown) {
    super("Work that was given to `holdUntil` failed.", { cause });
  }
}

/** An HTTP guard refused a request, perhaps by the program's own fault. It is only ever an event. */
export class RequestRefusedError extends LockError {
  protected static override readonly edgelockClass: string = "RequestRefusedError";
  override readonly name = "RequestRefusedError";
}

/** What a transaction read is not what Redis holds, as when something took no lock. Nothing was written. */
export class ConflictError extends LockError {
  protected static override readonly edgelockClass: string = "ConflictError";
  override readonly name = "ConflictError";
  /** Absent if only the answer to a repeated request arrived. */
  readonly key: string | undefined;

  constructor(key?: string) {
    const which = key === undefined ? "A key" : `Key ${JSON.stringify(key).slice(0, 200)}`;
    super(`${which} was changed during the transaction, so nothing was written.`);
    this.key = key;
  }

  /** For a transaction that read the writes of one before it in its group, which then did not land. */
  static inGroup(): ConflictError {
    const message = "The transaction read writes that did not land, so nothing was written.";
    return Object.assign(new ConflictError(), { message });
  }
}

/** A transaction's commit got no answer. All of its writes have landed, or none. With `once`, call it again. */
export class CommitUnknownError extends LockError {
  protected static override readonly edgelockClass: string = "CommitUnknownError";
  override readonly name = "CommitUnknownError";

  constructor(cause: unknown) {
    super("Redis did not answer the commit, so all of its writes have landed or none.", { cause });
  }
}

/** The message after the reader's last one is no longer kept. Read without `after` to go on from the oldest. */
export class MessagesMissedError extends LockError {
  protected static override readonly edgelockClass: string = "MessagesMissedError";
  override readonly name = "MessagesMissedError";
}
