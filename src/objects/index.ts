export { MessagesMissedError } from "../core/errors.js";
export { type BloomFilter, type BloomFilterOptions, type BloomItem, bloomFilter } from "./bloom-filter.js";
export { cart } from "./cart.js";
export { type Counter, counter } from "./counter.js";
export { inventory } from "./inventory.js";
export type * from "./inventory-types.js";
export { type CountDown, type Latch, type LatchOptions, latch } from "./latch.js";
export { type MapCache, type MapPage, mapCache } from "./map-cache.js";
export { rateLimiter } from "./rate-limiter.js";
export type {
  RateDecision,
  RateGrant,
  RateLimiter,
  RateLimiterOptions,
  RateRefund,
  RateRoom,
} from "./rate-types.js";
export { type Message, type Topic, type TopicOptions, topic } from "./topic.js";
