/**
 * Which calls belong to one invocation of the platform. Nothing names an invocation, but the calls that begin in one
 * synchronous run are of the same one, and so are the calls inside their work.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { sharedByCopies } from "../util/copies.js";
import { isIsolated } from "./platform.js";

export interface Invocation {
  /** How many requests its calls have sent between them. */
  spent: number;
}

/** One call's part in an invocation. */
export interface Account {
  readonly invocation: Invocation;
  /** How many of the invocation's requests were sent for this call's sake. */
  spent: number;
}

const accounts = sharedByCopies("accounts", new AsyncLocalStorage<Account>());
const thisRun = sharedByCopies<{ invocation?: Invocation | undefined }>("run", {});

export function invocationOfThisRun(): Invocation {
  if (thisRun.invocation) return thisRun.invocation;
  // Not `queueMicrotask`, which Jest's fake timers hold back.
  Promise.resolve().then(() => {
    thisRun.invocation = undefined;
  });
  thisRun.invocation = { spent: 0 };
  return thisRun.invocation;
}

/** Gives nothing where invocations neither stand apart nor have a limit, which spares every call the bookkeeping. */
export function currentAccount(subrequests: number): Account | undefined {
  if (subrequests === Infinity && !isIsolated()) return undefined;
  return accounts.getStore() ?? { invocation: invocationOfThisRun(), spent: 0 };
}

/** Runs a call, or the user's work inside one, with an account of its own in the current invocation. */
export function withOwnAccount<T>(subrequests: number, call: () => T): T {
  const invocation = currentAccount(subrequests)?.invocation;
  return invocation ? accounts.run({ invocation, spent: 0 }, call) : call();
}
