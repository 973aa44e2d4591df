/** The methods of `Locks` and `Lease`. */
import type { Workloads } from "../serve.js";
import { keysOf, storingLarge, work } from "./inputs.js";

export const LOCKS: Workloads = {
  withLock: ({ locks, id }) => locks.withLock(id, work),
  "withLock, 100 names": ({ locks, id }) => locks.withLock(keysOf(id, 100), work),
  tryWithLock: ({ locks, id }) => locks.tryWithLock(id, work),
  "tryAcquire, release": async ({ locks, id }) => (await locks.tryAcquire(id))?.release(),
  async "acquire, checkpoint, downgrade, release"({ locks, id }) {
    const lease = await locks.acquire(id);
    await lease.checkpoint();
    await lease.downgrade();
    await lease.release();
  },
  "acquire, handOff, resume": async ({ locks, id }) =>
    locks.resume(await (await locks.acquire(id)).handOff(), work),
  inspect: ({ locks, id }) => locks.inspect(id),
  list: ({ locks, id }) => locks.list({ prefix: id }),
  forceRelease: ({ locks, id }) => locks.forceRelease(id, { token: 1 }),
  once: ({ locks, id }) => locks.once(id, work),
  "once, replayed": ({ locks }) => locks.once("replayed", work),
  "once, 100 KB": storingLarge(({ locks, id }, value) => locks.once(id, () => value)),
  "onceEach, 100 keys": ({ locks, id }) => locks.onceEach(keysOf(id, 100), work),
  debounce: ({ locks, id }) => locks.debounce(id, work, { quietFor: 10 }),
  singleFlight: ({ locks, id }) => locks.singleFlight(id, work, { cacheFor: "1min" }),
  "peek, forget, invalidate": async ({ locks, id }) => [
    await locks.peek(id),
    await locks.forget(id),
    await locks.invalidate(id),
  ],
};
