/**
 * One database as a member of a quorum. A Worker has six connections and few subrequests, so a member that is down
 * must not use them up. To the protocol, a request that is spared here is only one that was lost.
 */
import { RedisUnavailableError } from "../core/errors.js";
import type { Call, Database } from "../redis/database.js";
import { isUnreachable } from "../redis/failures.js";
import type { Health } from "../redis/health.js";
import { abortedWith, backgroundTimer, sleep } from "../util/time.js";
import { SingleStore } from "./single-store.js";

const spared = (): RedisUnavailableError => new RedisUnavailableError("One database of the quorum is down.");

/** Gives the test for whether a majority has answered some call without this member, from now on. */
function watchOthers(others: Health[]): () => boolean {
  const before = others.map(({ answers }) => answers);
  const needed = Math.floor((others.length + 1) / 2) + 1;
  return () => others.filter(({ answers }, index) => answers !== before[index]).length >= needed;
}

/** Aborts a request that is overdue once it is no longer needed. Returns the function that stops watching. */
function dropWhenNeedless(
  { health, timeoutMs }: Database,
  isNeedless: () => boolean,
  drop: () => void,
): () => void {
  // A first request may have to open a connection to another continent.
  const graceMs = health.roundTripMs ? 200 + 4 * health.roundTripMs : timeoutMs / 2;
  const look = (): void => {
    if (isNeedless()) drop();
    else cancel = backgroundTimer(graceMs, look);
  };
  let cancel = backgroundTimer(graceMs, look);
  return () => cancel();
}

function sparing(db: Database, others: Health[], isDecided: () => boolean): Database {
  const { health } = db;

  return db.withRun(async (script, call, readers) => {
    const areOthersUp = watchOthers(others);
    // The other members may have refused, or answered other calls, so the step must also have been decided.
    const isNeedless = (): boolean => isDecided() && areOthersUp();
    const send = (changes: Partial<Omit<Call<never>, "args">>) =>
      db.run(script, { ...call, ...changes }, readers).catch((error) => {
        if (isUnreachable(error)) health.failed();
        throw error;
      });

    const isAloneDown = health.isDown && !others.some(({ isDown }) => isDown);
    if (health.takeProbe(db.timeoutMs)) return send(isAloneDown ? { tries: 1, timeoutMs: db.timeoutMs } : {});
    if (health.isDown && call.isOptional) throw spared();
    if (isAloneDown) {
      await sleep(20 + 2 * Math.max(...others.map(({ roundTripMs }) => roundTripMs)), call.signal);
      if (health.isDown && areOthersUp()) throw spared();
    }
    const dropped = call.signal ? abortedWith(call.signal) : new AbortController();
    const stopWatching = dropWhenNeedless(db, isNeedless, () => {
      const error = spared();
      if (!call.isQuiet) db.report(call, error);
      dropped.abort(error);
    });
    return send({ signal: dropped.signal }).finally(() => {
      stopWatching();
      // This also takes its listener off the caller's signal.
      dropped.abort();
    });
  });
}

/** Takes one step of the protocol, on members that know when it has been decided. */
export function withMembers<T>(
  nodes: SingleStore[],
  step: (members: SingleStore[]) => Promise<T>,
): Promise<T> {
  let isDecided = false;
  const othersThan = (node: SingleStore): Health[] =>
    nodes.filter((each) => each !== node).map((each) => each.database().health);
  const members = nodes.map(
    (node) => new SingleStore(() => sparing(node.database(), othersThan(node), () => isDecided)),
  );
  return step(members).finally(() => {
    isDecided = true;
  });
}
