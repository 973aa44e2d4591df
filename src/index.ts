import { type AnyLockError, LockError as BaseError } from "./core/errors.js";

export type { LockOptions, WithLockOptions } from "./acquire/options.js";
export type { TryResult } from "./acquire/take.js";
export type { ConnectionOptions, LocksOptions } from "./client/client.js";
export type { Codec } from "./client/codec.js";
export type { Heartbeat, HeartbeatLease } from "./client/heartbeat.js";
export type { LockDefaults } from "./client/settings.js";
export {
  BackgroundWorkError,
  CommitUnknownError,
  ConflictError,
  HeartbeatError,
  InvalidArgumentError,
  LeaseLostError,
  LoadFailedError,
  LockBusyError,
  type LossReason,
  RedisUnavailableError,
  RequestRefusedError,
  type UnavailableReason,
} from "./core/errors.js";
export type { LockEvent, LockEventListener, LockName } from "./core/events.js";
export type { WaitUntil } from "./core/platform.js";
export type { GuardKind, LockKind } from "./core/spaces.js";
export type { Transaction } from "./data/callback.js";
export { type Fenced, fenced } from "./data/fenced.js";
export { type TransactionOptions, transaction } from "./data/transaction.js";
export type { DebounceOptions, DebounceResult } from "./guards/debounce.js";
export type { GuardKey } from "./guards/keys.js";
export type { OnceEachOptions, OnceEachResult, OnceOptions, OnceResult } from "./guards/once-types.js";
export type { GuardOptions } from "./guards/options.js";
export type { ForgetOptions, Peeked, PeekOptions, RecordKey, Which } from "./guards/records.js";
export type { SingleFlightOptions } from "./guards/single-flight.js";
export { type RemoteHeartbeatOptions, remoteHeartbeat } from "./heartbeat/remote.js";
export { timerHeartbeat } from "./heartbeat/timer.js";
export type { Lease } from "./lease/types.js";
export { createLocks, type Locks, type ResumeOptions } from "./locks/create-locks.js";
export type { ForceOptions, ListOptions, LockPage } from "./locks/inspection.js";
export type { AnyRedisClient, RedisClient } from "./redis/connection.js";
export type { HolderInfo, LockInfo } from "./store/lock-store.js";
export type { LockMode } from "./store/spec.js";
export type { Duration } from "./util/input.js";

/** The base of every error that edgelock throws. As a type it is their union, which a check of `name` narrows. */
export const LockError = BaseError;
export type LockError = AnyLockError;
