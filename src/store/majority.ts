import { LockBusyError, RedisUnavailableError } from "../core/errors.js";
import { now } from "../util/time.js";

/** The failure is a lasting one, such as a wrong token, only if such failures alone rule a majority out. */
function noMajority(size: number, silences: RedisUnavailableError[], spare: number): Error {
  const lasting = silences.filter(({ reason }) => reason !== "unreachable");
  const cause = lasting.length > spare ? lasting[0] : undefined;
  const message = `No majority of the ${size} databases ${cause ? `answers. ${cause.message}` : "could be reached."}`;
  return new RedisUnavailableError(message, cause?.reason, { cause: cause ?? silences[0] });
}

/**
 * Resolves with the first majority of yeses. Rejects with a node's refusal once refusals alone rule a majority
 * out, and with `RedisUnavailableError` if it is silence that does. A vote that `hasRivals` is also given up
 * once it is split.
 */
export function majority<T>(votes: readonly Promise<T>[], { hasRivals = true } = {}): Promise<T[]> {
  const needed = Math.floor(votes.length / 2) + 1;
  const spare = votes.length - needed;
  const startedAt = now();
  const yeses: T[] = [];
  const refusals: unknown[] = [];
  const silences: RedisUnavailableError[] = [];
  let isDecided = false;
  let splitTimer: ReturnType<typeof setTimeout> | undefined;

  return new Promise<T[]>((resolve, reject) => {
    function count(): void {
      if (isDecided) return;
      const answered = yeses.length + refusals.length;
      const allAreIn = answered + silences.length === votes.length;
      // Rivals have split the nodes that answer. Waiting out a stalled one would keep them all blocked.
      const isSplit = hasRivals && answered >= needed && refusals[0] instanceof LockBusyError;
      if (yeses.length >= needed) resolve([...yeses]);
      else if (refusals.length > spare || (isSplit && allAreIn)) reject(refusals[0]);
      else if (isSplit) splitTimer ??= setTimeout(() => reject(refusals[0]), 100 + now() - startedAt);
      else if (allAreIn || silences.length > spare) {
        reject(noMajority(votes.length, silences, spare));
      }
    }
    const countFailure = (error: unknown): number =>
      error instanceof RedisUnavailableError ? silences.push(error) : refusals.push(error);
    for (const vote of votes) vote.then((yes) => yeses.push(yes), countFailure).then(count);
  }).finally(() => {
    isDecided = true;
    clearTimeout(splitTimer);
  });
}
