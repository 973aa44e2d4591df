/** The limits of a free Worker, which local workerd does not enforce. This runs in workerd and on Node.js. */
import { AsyncLocalStorage } from "node:async_hooks";

export const TOO_MANY_SUBREQUESTS = "Too many subrequests.";

const invocations = new AsyncLocalStorage();

export class Invocation {
  /** Every fetch so far, with those that were refused or that left the queue unsent. */
  requests = 0;
  /** The fetches that have a connection, and wait for their headers. */
  connected = 0;
  #queue = new Set();
  #limits;

  constructor({ subrequests = 50, connections = 6 } = {}) {
    this.#limits = { subrequests, connections };
  }

  static get current() {
    return invocations.getStore();
  }

  get queued() {
    return this.#queue.size;
  }

  run(work) {
    return invocations.run(this, work);
  }

  /** Calls `send` once there is a connection for it. */
  async admit(send, signal) {
    signal?.throwIfAborted();
    if (++this.requests > this.#limits.subrequests) throw new Error(TOO_MANY_SUBREQUESTS);
    if (this.connected < this.#limits.connections) this.connected++;
    else await this.#turn(signal);
    try {
      return await send();
    } finally {
      this.#passConnectionOn();
    }
  }

  #turn(signal) {
    return new Promise((resolve, reject) => {
      this.#queue.add(resolve);
      signal?.addEventListener("abort", () => this.#queue.delete(resolve) && reject(signal.reason));
    });
  }

  #passConnectionOn() {
    const [next] = this.#queue;
    if (this.#queue.delete(next)) next();
    else this.connected--;
  }
}

/** `fetch` under the limits of whichever invocation calls it. It refuses a call that none would pay for. */
export const limited = (fetch) => async (input, init) => {
  if (!Invocation.current) throw new Error("A fetch was made outside any invocation.");
  return Invocation.current.admit(() => fetch(input, init), init?.signal ?? input.signal);
};
