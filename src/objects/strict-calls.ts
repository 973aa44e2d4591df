/** Refuses extra arguments. If `limiter.reset(userId)` ignored its argument, it would reset every user. */

import { InvalidArgumentError } from "../core/errors.js";
import { withOwnAccount } from "../core/invocation.js";

type Call = (...given: unknown[]) => Promise<unknown>;

/** `surplus` is whatever came after the call's last parameter. */
export function refuseSurplus(call: string, surplus: readonly unknown[]): void {
  if (surplus.every((argument) => argument === undefined)) return;
  throw new InvalidArgumentError(call, "was given more arguments than it takes.");
}

/** `ids.map(filter.has)` also passes an index and the list, which are no arguments of the user's. */
const isFromList = ([item, index, list]: unknown[]): boolean =>
  Array.isArray(list) && typeof index === "number" && Object.is(list[index], item);

/**
 * Makes each of an object's async calls reject more arguments than it has parameters. A function's `length` stops at
 * a parameter with a default value, so the calls must apply their defaults in their bodies.
 */
export function strictCalls<Calls extends object>(calls: Calls): Calls {
  const strict: Record<string, Call> = {};
  for (const name in calls) {
    const call = calls[name] as Call;
    strict[name] = async (...given) => {
      const meant = isFromList(given) ? given.slice(0, 1) : given;
      refuseSurplus(name, meant.slice(call.length));
      // On Workers, a call must find its invocation before it awaits anything, or it shares no request.
      return withOwnAccount(Infinity, () => call(...meant));
    };
  }
  return strict as Calls;
}
