/**
 * One database as a member of a quorum. A Worker has six connections and few subrequests, so a member that is down
 * must not use them up. To the protocol, a request that is spared here is only one that was lost.
 */
import { RedisUnavailableError } from "../core/errors.js";
import type { Database } from "../redis/database.js";
import type { Health } from "../redis/health.js";
import { treatmentOf } from "../redis/step.js";
import { abortedWith, backgroundTimer, now, sleep } from "../util/time.js";
import { type Send, SingleStore } from "./single-store.js";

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

const sparing =
  (others: Health[], isDecided: () => boolean): Send =>
  async (db, script, given, readers) => {
    const { health } = db;
    const areOthersUp = watchOthers(others);
    // The other members may have refused, or answered other calls, so the step must also have been decided.
    const isNeedless = (): boolean => isDecided() && areOthersUp();
    const isAloneDown = (): boolean => health.isDown && !others.some(({ isDown }) => isDown);
    // Whether a member that is down is worth a request is decided when the step is due.
    const call = health.isDown ? { ...given, patienceMs: 0 } : given;
    if (health.isDown && given.patienceMs) await sleep(given.patienceMs, call.signal);

    if (health.takeProbe(db.timeoutMs)) {
      const kind = treatmentOf(call).isQuiet ? "aside" : "poll";
      return db.run(script, isAloneDown() ? { ...call, kind, leaseLeftMs: 0 } : call, readers);
    }
    if (health.isDown && call.kind === "leftover") throw spared();
    if (isAloneDown()) {
      await sleep(20 + 2 * Math.max(...others.map(({ roundTripMs }) => roundTripMs)), call.signal);
      if (health.isDown && areOthersUp()) throw spared();
    }
    const dropped = call.signal ? abortedWith(call.signal) : new AbortController();
    let stopWatching: (() => void) | undefined;
    function onSend(): void {
      call.onSend?.();
      const sentAt = now();
      stopWatching ??= dropWhenNeedless(db, isNeedless, () => {
        const error = spared();
        health.missed(sentAt);
        db.report(call, error);
        dropped.abort(error);
      });
    }
    return db.run(script, { ...call, onSend, signal: dropped.signal }, readers).finally(() => {
      stopWatching?.();
      // This also takes its listener off the caller's signal.
      dropped.abort();
    });
  };

/** Takes one step of the protocol, on members that know when it has been decided. */
export function withMembers<T>(
  nodes: SingleStore[],
  step: (members: SingleStore[]) => Promise<T>,
): Promise<T> {
  let isDecided = false;
  const othersThan = (node: SingleStore): Health[] =>
    nodes.filter((each) => each !== node).map((each) => each.database().health);
  const members = nodes.map(
    (node) =>
      new SingleStore(
        () => node.database(),
        sparing(othersThan(node), () => isDecided),
      ),
  );
  return step(members).finally(() => {
    isDecided = true;
  });
}
