export type { LockDefaults, LockOptions } from "./acquire/options.js";
export type { TryResult } from "./acquire/take.js";
export type { ConnectionOptions, LocksOptions } from "./client-options.js";
export {
  HeartbeatError,
  InvalidArgumentError,
  LeaseLostError,
  LoadFailedError,
  LockBusyError,
  LockError,
  type LossReason,
  RedisUnavailableError,
  type UnavailableReason,
} from "./errors.js";
export type { GuardKind, LockEvent, LockEventListener, LockKind, LockName } from "./events.js";
export { type Fenced, fenced } from "./fenced.js";
export type { DebounceOptions, DebounceResult } from "./guards/debounce.js";
export type { GuardKey } from "./guards/keys.js";
export type { OnceOptions, OnceResult } from "./guards/once.js";
export type { OnceEachOptions, OnceEachResult } from "./guards/once-each.js";
export type { GuardOptions } from "./guards/options.js";
export type { Peeked, RecordKey, Which } from "./guards/records.js";
export type { SingleFlightOptions } from "./guards/single-flight.js";
export { type RemoteHeartbeatOptions, remoteHeartbeat } from "./heartbeat/remote.js";
export { timerHeartbeat } from "./heartbeat/timer.js";
export type { ForceOptions, ListOptions, LockPage } from "./inspection.js";
export type { Heartbeat, HeartbeatLease, Lease } from "./lease/types.js";
export { createLocks, type Locks, type ResumeOptions } from "./locks.js";
export type { WaitUntil } from "./platform.js";
export type { RedisClient } from "./redis/client.js";
export type { HolderInfo, LockInfo } from "./store/lock-store.js";
export type { LockMode } from "./store/spec.js";
export type { Duration } from "./util/input.js";
