/** Offers a lock a steady stream of callers, and measures how much of its capacity it grants. */
import { createLocks, type RedisClient } from "../src/index.js";
import { percentile, seededRandom, sum } from "../tooling/statistics.js";

export interface Ask {
  name: string | string[];
  mode?: "read";
  limit?: number;
  fair?: boolean;
}

export interface Kind {
  /** How many callers it serves in one turn, if it is served in order of arrival. */
  width: number;
  ask(name: string, random: () => number): Ask;
}

const READ_SHARE = 0.5;

export const KINDS = {
  mutex: { width: 1, ask: (name) => ({ name }) },
  fair: { width: 1, ask: (name) => ({ name, fair: true }) },
  // A reader that follows a reader shares its turn.
  "read/write": {
    width: 1 / (1 - READ_SHARE ** 2),
    ask: (name, random) => (random() < READ_SHARE ? { name, mode: "read" } : { name }),
  },
  semaphore: { width: 3, ask: (name) => ({ name, limit: 3 }) },
  // Any two of these share a name.
  multi: {
    width: 1,
    ask: (name, random) => ({
      name: ["a", "b", "c"].toSpliced(Math.floor(3 * random()), 1).map((each) => name + each),
    }),
  },
} satisfies Record<string, Kind>;

export const HOLDS = {
  steady: () => 1,
  // Pareto with a shape of 1.5, cut off at 20 times its mean of about 1.
  "heavy-tailed": (random: () => number) => Math.min(20, 0.365 * random() ** (-1 / 1.5)),
};

export const LEAVINGS = ["wait", "signal", "killed"] as const;

export interface Load {
  kind: Kind;
  /** Arrivals, as a multiple of the capacity. */
  times: number;
  leaving: (typeof LEAVINGS)[number];
  holds: keyof typeof HOLDS;
  holdMs: number;
  roundTripMs: number;
  /** How long a caller waits before it leaves. */
  patienceMs: number;
  /** Measured once the queue has had time to build. */
  measureMs: number;
}

/** One caller, with a client of its own. If `isDead()`, its process must send nothing more. */
export type Caller = (
  ask: Ask,
  load: Load,
  work: () => Promise<void>,
  isDead: () => boolean,
) => Promise<unknown>;

export interface Served {
  /** Work done, over the capacity or the work offered, whichever is less. */
  share: number;
  medianWaitMs: number;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export async function offer(load: Load, caller: Caller, seed = 1): Promise<Served> {
  const { kind, holdMs, roundTripMs, patienceMs, measureMs } = load;
  const random = seededRandom(seed);
  const name = crypto.randomUUID();
  const meanGapMs = (holdMs + roundTripMs) / kind.width / load.times;
  const startedAt = performance.now();
  const elapsed = (): number => performance.now() - startedAt;
  const warmUpMs = 1.5 * patienceMs;
  const [offered, granted, waits]: [number[], number[], number[]] = [[], [], []];
  let isOver = false;

  function arrive(): void {
    const [askedAt, ms] = [elapsed(), holdMs * HOLDS[load.holds](random)];
    let hasEntered = false;
    if (askedAt >= warmUpMs) offered.push(ms + roundTripMs);
    function work(): Promise<void> {
      hasEntered = true;
      if (elapsed() >= warmUpMs && !isOver) granted.push(ms + roundTripMs);
      waits.push(elapsed() - askedAt);
      return sleep(ms);
    }
    // A caller whose last poll is granted lives on, since a dead holder would cost any lock a whole lease.
    const isDead = (): boolean =>
      !hasEntered && (isOver || (load.leaving === "killed" && elapsed() > askedAt + patienceMs));
    caller(kind.ask(name, random), load, work, isDead).catch((error) => {
      // Leaving is expected. A failure after the work has begun would make the figure meaningless.
      if (hasEntered) throw error;
    });
  }

  for (let at = 0; at < warmUpMs + measureMs; at += meanGapMs * -Math.log(random())) {
    if (at > elapsed()) await sleep(at - elapsed());
    arrive();
  }
  isOver = true;
  return {
    share: sum(granted) / Math.min(kind.width * measureMs, sum(offered)),
    medianWaitMs: percentile(waits, 50),
  };
}

/** A client whose process sends nothing more once it is dead. */
export const mortal = (redis: RedisClient, isDead: () => boolean): RedisClient => ({
  exec: (command) => (isDead() ? new Promise(() => {}) : redis.exec(command)),
});

export const edgelockCaller =
  (connect: () => RedisClient[]): Caller =>
  ({ name, ...options }, { leaving, patienceMs }, work, isDead) =>
    createLocks({ redis: connect().map((redis) => mortal(redis, isDead)) }).withLock(name, work, {
      ...options,
      ...(leaving === "wait" && { wait: patienceMs }),
      ...(leaving === "signal" && { signal: AbortSignal.timeout(patienceMs) }),
    });
