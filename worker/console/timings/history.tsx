/** The last hour or day of one group, or of all. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Series } from "../../../src/metrics/history.js";
import { clockText } from "../format.js";
import { usePolling } from "../polling.js";
import { useSession } from "../session.js";
import { ActivityTable } from "./activity-table.js";
import { Chart } from "./chart.js";
import { MEASURES, type Measure } from "./measures.js";

const WHOLE_EVERY_MS = 60_000;

const CHARTS: Record<string, [Measure, ...Measure[]]> = {
  "Time waited": [MEASURES.waitP99, MEASURES.waitP50],
  "Time held": [MEASURES.holdP99, MEASURES.holdP50],
  Rate: [MEASURES.rate],
  Failures: [MEASURES.busy, MEASURES.lost],
};

function joined({ now, points }: Series, end: Series | undefined): Series["points"] {
  const fresher = end && end.now > now ? end.points : [];
  return [...new Map([...points, ...fresher].map((point) => [point.at, point])).values()].slice(
    -points.length,
  );
}

interface Props {
  range: "hour" | "day";
  group: string | undefined;
  /** When the table of groups was last read. The charts are read with it, so that the two agree. */
  tableAt: number | undefined;
}

export function History({ range, group, tableAt }: Props): VNode {
  const { call, isPaused } = useSession();
  const [pointedAt, setPointedAt] = useState<number>();
  const read = (steps?: number): Promise<Series> => call("metrics/series", { range, group, steps });
  // A whole range takes Redis long to add up, so only its end is read as often as the table.
  const whole = usePolling({ read, everyMs: () => WHOLE_EVERY_MS, isPaused }, []);
  const end = usePolling({ read: () => read(2), isPaused }, [tableAt]);
  const failure = whole.failure ?? end.failure;
  if (!whole.value) return <p class="empty charts">{failure ?? "Loading…"}</p>;

  const points = joined(whole.value, end.value);
  const last = points.length - 1;
  const chosen = pointedAt ?? last;
  const step = range === "hour" ? "minute" : "hour";
  const stepText = (at: number): string => clockText(at, range === "day");
  const rows = points.map((point) => ({ id: point.at, heading: stepText(point.at), activity: point }));
  return (
    <>
      {failure && <p class="search bad">The charts are not up to date. {failure}</p>}
      <p class="search hint">
        The figures are for the {step} from {rows[chosen]?.heading}
        {chosen === last && ", which is still under way"}.
      </p>
      <div class="charts data">
        {Object.entries(CHARTS).map(([title, measures]) => (
          <Chart
            key={title}
            title={title}
            measures={measures}
            points={points}
            stepText={stepText}
            chosen={chosen}
            onChoose={setPointedAt}
          />
        ))}
      </div>
      <details>
        <summary>Show as a table</summary>
        <ActivityTable subject="Time" rows={rows.toReversed()} />
      </details>
    </>
  );
}
