export { BUCKET_BOUNDS_MS, type GroupMetrics, type Histogram } from "./counts.js";
export type { Activity, Recent, RecentOptions, Series, SeriesOptions } from "./history.js";
export type { Percentiles } from "./percentiles.js";
export { type RedisMetrics, redisMetrics } from "./redis-metrics.js";
