import type { Client } from "../client/client.js";
import { keepAlive } from "../core/platform.js";
import type { Refusal } from "../store/lock-store.js";
import { namesOf } from "../store/spec.js";
import { noteStuck } from "../store/stuck-list.js";
import type { Poll } from "../util/poll.js";
import type { LockRequest } from "./options.js";

type Request = Pick<LockRequest, "spec"> & Partial<Pick<LockRequest, "waitUntil">>;

const BAD_WAIT_MS = 2000;
/** A waiter that cannot afford to wake sooner than this sounds the alarm before it sleeps. */
const LONG_SLEEP_MS = 4000;
const NOTED_FOR_MS = 60_000;
/** How long a name stays listed after its note is due again. A waiter with requests to spare never sleeps so long. */
const LINGER_MS = 30_000;
const MOST_FAILURES = 3;

/** Lists a caller's names as stuck once its wait has turned bad. The note is sent in the background, and may fail. */
export class Alarm {
  readonly #client: Client;
  readonly #request: Request;
  /** The time into the wait up to which the names are listed. */
  #notedUntilMs = -1;
  #failures = 0;

  constructor(client: Client, request: Request) {
    this.#client = client;
    this.#request = request;
  }

  refused({ soundsAlarm, isExpected, obstacle }: Refusal, poll: Poll): void {
    const { waitMs, waitedMs, leastSleepMs, isLast, onSend } = poll;
    const { store } = this.#client;
    const { space, name } = this.#request.spec;
    const isBad = !isExpected && (waitedMs >= BAD_WAIT_MS || leastSleepMs >= LONG_SLEEP_MS);
    // A waiter that is short of requests may sleep for minutes, so its one note must last to the end of its wait.
    const isFrugal = leastSleepMs > 0;
    const neededUntilMs = Math.min(waitMs, isFrugal ? Infinity : waitedMs);
    const isQuorum = store.requestsPerStep > 1;
    if (!(isBad || soundsAlarm) || this.#notedUntilMs >= neededUntilMs) return;
    if (isQuorum || this.#failures >= MOST_FAILURES) return;

    this.#notedUntilMs = Math.min(waitMs, isFrugal ? Infinity : waitedMs + NOTED_FOR_MS);
    const lifeMs = Math.max(0, this.#notedUntilMs - waitedMs) + LINGER_MS;
    const names = namesOf((isLast && obstacle?.name) || name);
    const notes = names.map((each) => ({ space, name: each }));
    const noted = noteStuck(store.database("note"), notes, lifeMs, {
      onSend,
      patienceMs: this.#client.patience?.("poll").patienceMs,
    }).catch(() => {
      this.#failures++;
      this.#notedUntilMs = -1;
    });
    keepAlive(noted, this.#request.waitUntil);
  }
}
