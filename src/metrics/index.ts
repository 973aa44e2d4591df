export { BUCKET_BOUNDS_MS, type GroupMetrics, type Histogram } from "./counts.js";
export { type RedisMetrics, redisMetrics } from "./redis-metrics.js";
