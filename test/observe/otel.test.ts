import { context, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { redisMetrics } from "edgelock/metrics";
import { otelListener } from "edgelock/otel";
import { beforeEach, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { unavailable } from "../support/faults.js";
import { failure, sleep } from "../support/helpers.js";

const exporter = new InMemorySpanExporter();
const onEvent = otelListener();
trace.setGlobalTracerProvider(
  new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
);
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
beforeEach(() => exporter.reset());

const spans = () => exporter.getFinishedSpans();
const story = () =>
  spans().map(({ name, attributes, status }) => {
    const mark = status.code === SpanStatusCode.ERROR ? "!" : "";
    return `${name.replace("edgelock.", "")} ${attributes["edgelock.outcome"]}${mark}`;
  });

test("the wait and the hold are under the caller's span, wherever the release is", async () => {
  const { site, locks } = await setUpSimulated({ onEvent });
  await site.locks().acquire("a", { ttl: "2s", label: "report" });
  const caller = trace.getTracer("shop").startSpan("request");
  const lease = await context.with(trace.setSpan(context.active(), caller), () => locks.acquire("a"));
  await sleep(5000);
  await lease.release();

  const parentSpanContext = caller.spanContext();
  expect(spans()).toMatchObject([
    { name: "edgelock.wait", parentSpanContext, attributes: { "edgelock.blocked_by": "report" } },
    { name: "edgelock.hold", parentSpanContext, attributes: { "edgelock.token": lease.token } },
  ]);
  expect(spans()[0].duration[0]).toBe(2);
  expect(JSON.stringify(spans().map(({ attributes }) => attributes))).not.toMatch(/[0-9a-f]{32}|lease1\./);
});

test("a wait's span ends however the wait does", async () => {
  const { site, locks } = await setUpSimulated({ onEvent });
  await site.locks().acquire("a");
  await site.locks().once("done", () => {});
  await locks.tryAcquire("a");
  await failure(locks.acquire("a", { signal: AbortSignal.timeout(500) }));
  await locks.once("done", () => {});
  site.harm("acquire", unavailable, Infinity);
  await failure(locks.acquire("b"));
  expect(story()).toEqual(["wait busy", "wait aborted", "wait replayed", "wait failed!"]);
});

test("a hold's span ends however the hold does", async () => {
  const { site, locks } = await setUpSimulated({ onEvent });
  const outer = await locks.acquire("a", { ttl: "1s" });
  await locks.acquire("a", { reenter: outer, ttl: "1s" });
  await sleep(2000);
  await failure(locks.withLock("b", ({ token }) => locks.forceRelease("b", { token })));
  await locks.resume(await locks.withLock("c", (lease) => lease.handOff()), () => {});
  site.harm("release", unavailable, Infinity);
  await locks.withLock("d", () => {});
  expect(story().filter((line) => line !== "wait acquired")).toEqual(
    ["lapsed!", "lapsed!", "forced!", "handed-off", "released", "unreleased!"].map((end) => `hold ${end}`),
  );
});

test("spans and metrics go together, past a listener that fails", async () => {
  const { site } = await setUpSimulated();
  const metrics = redisMetrics({ redis: site.client() });
  await site.locks({ onEvent: [() => JSON.parse("{"), onEvent, metrics.onEvent] }).withLock("a", () => {});
  await sleep(100);
  expect(story()).toEqual(["wait acquired", "hold released"]);
  expect(await metrics.read()).toMatchObject([{ acquired: 1 }]);
});
