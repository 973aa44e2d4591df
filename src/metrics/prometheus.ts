/** Prometheus's text format. */
import { BUCKET_BOUNDS_MS, type GroupMetrics, type Histogram } from "./counts.js";

const COUNTERS = [
  ["acquired", "acquired_total", "Locks and claims granted, each counted when it ends."],
  ["busy", "busy_total", "Callers turned away."],
  ["lost", "lost_total", "Leases that ended against their holder's will."],
  ["redisErrors", "redis_errors_total", "Calls that Redis gave no usable answer to."],
] as const;

const HISTOGRAMS = [
  ["wait", "wait_seconds", "Time from asking to being granted or turned away."],
  ["hold", "hold_seconds", "Time from being granted to a release, hand-off or loss."],
] as const;

/** Each sample is the rest of its line, after the family's name. */
const family = (name: string, type: string, help: string, samples: string[]): string =>
  samples.length === 0
    ? ""
    : `# HELP edgelock_${name} ${help}\n# TYPE edgelock_${name} ${type}\n${samples.map((sample) => `edgelock_${name}${sample}\n`).join("")}`;

const labelOf = ({ group }: GroupMetrics): string =>
  `group="${group.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;

function histogramSamples(label: string, { counts, sumMs }: Histogram): string[] {
  let total = 0;
  const buckets = counts.map((count, index) => {
    const bound = BUCKET_BOUNDS_MS[index];
    total += count;
    return `_bucket{${label},le="${bound === undefined ? "+Inf" : bound / 1000}"} ${total}`;
  });
  return [...buckets, `_sum{${label}} ${sumMs / 1000}`, `_count{${label}} ${total}`];
}

/** Leaves out whatever this database's `INFO` does not have. */
function redisFamilies(info: string): string[] {
  const sample = (field: string, labels = ""): string[] =>
    new RegExp(`^${field}:([\\d.]+)\\r?$`, "m")
      .exec(info)
      ?.slice(1)
      .map((value) => `${labels} ${value}`) ?? [];
  const cpu = [...sample("used_cpu_user", '{mode="user"}'), ...sample("used_cpu_sys", '{mode="system"}')];
  return [
    family("redis_memory_bytes", "gauge", "Memory that Redis uses.", sample("used_memory")),
    family("redis_cpu_seconds_total", "counter", "Processor time that Redis has used.", cpu),
  ];
}

export function toPrometheus(groups: GroupMetrics[], info: string): string {
  const counters = COUNTERS.map(([field, name, help]) => {
    const samples = groups.map((each) => `{${labelOf(each)}} ${each[field]}`);
    return family(name, "counter", help, samples);
  });
  const histograms = HISTOGRAMS.map(([field, name, help]) => {
    const samples = groups.flatMap((each) => histogramSamples(labelOf(each), each[field]));
    return family(name, "histogram", help, samples);
  });
  return [...counters, ...histograms, ...redisFamilies(info)].join("");
}
