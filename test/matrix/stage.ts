import { createLocks } from "edgelock";

const nextTurn = () => new Promise((resolve) => setTimeout(resolve, 0));

function watchList() {
  const pending = new Set();
  return {
    add(promise) {
      const forget = () => pending.delete(promise);
      pending.add(promise);
      promise.then(forget, forget);
      return promise;
    },
    /** Until nothing is pending, and what has settled has started nothing more. */
    async drained() {
      do {
        await Promise.allSettled(pending);
        await nextTurn();
      } while (pending.size > 0);
    },
  };
}

/** One cell's client, with keys of its own. It sees what the client has under way, so a cell need not sleep. */
export function stageOn(redis) {
  const [requests, background] = [watchList(), watchList()];
  const errors = [];
  const options = { prefix: crypto.randomUUID(), timeout: "1min" };
  const send = (command) => requests.add(redis.exec(command));

  return {
    errors,
    waitUntil: background.add,
    locks: createLocks({
      ...options,
      redis: { exec: send },
      onEvent: (event) => event.type === "error" && errors.push(event.error),
    }),
    locksStalledAfterOneRequest(mayGoOn) {
      let sent = 0;
      const exec = (command) => (sent++ === 0 ? send(command) : mayGoOn.then(() => send(command)));
      return createLocks({ ...options, redis: { exec } });
    },
    /** Redis has answered every request, so a release that came too soon has taken effect. */
    idle: requests.drained,
    /** All that was given to `waitUntil` has ended: the point at which a platform may stop the invocation. */
    finished: background.drained,
  };
}
