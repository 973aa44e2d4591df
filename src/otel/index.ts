/** OpenTelemetry spans, made from events. */
import { type Attributes, type Span, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { type LockEvent, type LockEventListener, OUTCOME, type WaitReport } from "../core/events.js";
import { readOptions, refuse } from "../util/input.js";

export interface OtelOptions {
  /** By default the global provider's tracer named `"edgelock"`. */
  tracer?: Tracer | undefined;
}

const FAILURES = ["failed", "unreleased", "lapsed", "taken", "forced", "spent"];

const describe = ({ name, kind }: LockEvent): Attributes => ({
  "edgelock.name": typeof name === "string" ? name : [...name],
  "edgelock.kind": kind,
});

function end(span: Span, outcome: string): void {
  span.setAttribute("edgelock.outcome", outcome);
  if (FAILURES.includes(outcome)) span.setStatus({ code: SpanStatusCode.ERROR, message: outcome });
  span.end();
}

/** Made when the wait is over and dated back, so that no way out of a wait can leave it open. */
function traceWait(tracer: Tracer, event: LockEvent & WaitReport): void {
  const attributes = {
    ...describe(event),
    "edgelock.requests": event.requests,
    ...(event.blockedBy && { "edgelock.blocked_by": event.blockedBy }),
  };
  const span = tracer.startSpan("edgelock.wait", {
    attributes,
    startTime: new Date(Date.now() - event.waitedMs),
  });
  end(span, event.type === "gaveUp" ? event.reason : event.type);
}

function traceHold(tracer: Tracer, event: LockEvent & { type: "acquired" }): void {
  const attributes = { ...describe(event), "edgelock.token": event.token };
  const span = tracer.startSpan("edgelock.hold", { attributes });
  // Not returned, since a listener's promise keeps its invocation alive.
  event[OUTCOME].then((outcome) => end(span, outcome));
}

/**
 * Gives each call an `edgelock.wait` span and, if it is granted, an `edgelock.hold` span. Both are children of
 * the span that was active at the call.
 *
 * @example
 * const locks = createLocks({ redis, onEvent: [otelListener(), redisMetrics({ redis }).onEvent] });
 */
export function otelListener(options?: OtelOptions): LockEventListener {
  const { tracer: given } = readOptions(options, ["tracer"]);
  if (given && typeof given.startSpan !== "function") refuse("tracer", "an OpenTelemetry tracer", given);
  return (event) => {
    if (!("requests" in event)) return;
    // Looked up late, since a provider may be registered after the client is made.
    const tracer = given ?? trace.getTracer("edgelock");
    traceWait(tracer, event);
    if (event.type === "acquired") traceHold(tracer, event);
  };
}
