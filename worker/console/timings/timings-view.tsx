/** Which group of names is in trouble, and whether that is getting worse. */
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Recent } from "../../../src/metrics/history.js";
import type { Polled } from "../polling.js";
import { shortened } from "../text.js";
import { ActivityTable } from "./activity-table.js";
import { History } from "./history.js";
import { worstFirst } from "./measures.js";

const groupText = (group: string): string => shortened(group) || "(empty)";

export function TimingsView({ recent: { value, at, failure } }: { recent: Polled<Recent> }): VNode {
  const [range, setRange] = useState<"hour" | "day">("hour");
  const [wanted, setWanted] = useState<string>();
  const picker = useRef<HTMLSelectElement>(null);
  const groups = value?.groups ?? [];
  const group = groups.find((each) => each.group === wanted)?.group;

  function chart(name: string): void {
    setWanted(name);
    picker.current?.focus();
    picker.current?.closest("section")?.scrollIntoView({ block: "nearest" });
  }

  const rows = groups.toSorted(worstFirst).map((activity) => ({
    id: activity.group,
    activity,
    heading: (
      <button
        type="button"
        class="link name"
        title={activity.group}
        aria-pressed={activity.group === group}
        onClick={() => chart(activity.group)}
      >
        <bdi>{groupText(activity.group)}</bdi>
      </button>
    ),
  }));
  const nothing =
    'Nothing has been counted yet. Set METRICS to "true" on the Worker, or give SDK clients redisMetrics().';

  return (
    <>
      <section class="card">
        <div class="heading">
          <div>
            <h2 tabindex={-1}>Groups in the last 5 minutes</h2>
            <p class="hint">Worst first. A group is the part of a name before its first colon.</p>
          </div>
        </div>
        {failure && (
          <p class="search bad">
            The timings {value ? "are not up to date" : "could not be read"}. {failure}
          </p>
        )}
        {rows.length > 0 && <ActivityTable subject="Group" rows={rows} />}
        {rows.length === 0 && !failure && <p class="empty">{value ? nothing : "Loading…"}</p>}
      </section>
      {rows.length > 0 && (
        <section class="card">
          <div class="heading">
            <h2>History</h2>
            <div class="actions">
              <select
                ref={picker}
                aria-label="Group of names"
                onChange={({ currentTarget }) => setWanted(groups[currentTarget.selectedIndex - 1]?.group)}
              >
                <option selected={group === undefined}>All groups</option>
                {groups.map((each) => (
                  <option key={each.group} selected={each.group === group}>
                    {groupText(each.group)}
                  </option>
                ))}
              </select>
              {(["hour", "day"] as const).map((each) => (
                <button
                  key={each}
                  type="button"
                  aria-label={`Last ${each}`}
                  aria-pressed={each === range}
                  onClick={() => setRange(each)}
                >
                  {each === "hour" ? "Hour" : "Day"}
                </button>
              ))}
            </div>
          </div>
          <History key={JSON.stringify([range, group])} range={range} group={group} tableAt={at} />
        </section>
      )}
    </>
  );
}
