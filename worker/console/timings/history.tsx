/** The last hour or day of one group, or of all. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { clockText } from "../format.js";
import { usePolling } from "../polling.js";
import { useSession } from "../session.js";
import { ActivityTable } from "./activity-table.js";
import { Chart } from "./chart.js";
import { MEASURES, type Measure } from "./measures.js";

const CHARTS: Record<string, [Measure, ...Measure[]]> = {
  "Time waited": [MEASURES.waitP99, MEASURES.waitP50],
  "Time held": [MEASURES.holdP99, MEASURES.holdP50],
  Rate: [MEASURES.rate],
  Failures: [MEASURES.busy, MEASURES.lost],
};

interface Props {
  range: "hour" | "day";
  group: string | undefined;
  /** When the table of groups was last read. The charts are read with it, so that the two agree. */
  tableAt: number | undefined;
}

export function History({ range, group, tableAt }: Props): VNode {
  const { call, isPaused } = useSession();
  const [pointedAt, setPointedAt] = useState<number>();
  const { value, failure } = usePolling({ read: () => call("metrics/series", { range, group }), isPaused }, [
    tableAt,
  ]);
  if (!value) return <p class="empty charts">{failure ?? "Loading…"}</p>;

  const { points } = value;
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
