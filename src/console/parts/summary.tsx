/** The few figures that say whether anything is wrong. */
import type { VNode } from "preact";
import type { Recent } from "../../metrics/history.js";
import { durationText, numberText } from "../format.js";
import type { Entry } from "../locks/entries.js";

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

export function Summary({
  entries,
  recent,
}: {
  entries: Entry[] | undefined;
  recent: Recent | undefined;
}): VNode {
  const held = entries?.filter(({ holders }) => holders.length > 0);
  const waiting = entries && sum(entries.map(({ waiters }) => waiters));
  const oldestMs = held?.length ? Math.max(...held.map(({ heldMs }) => heldMs)) : undefined;
  // With no group, nothing is counting, and a 0 would be false comfort.
  const groups = recent?.groups.length ? recent.groups : undefined;
  const figures = [
    { title: "Held now", value: held?.length },
    { title: "Waiting now", value: waiting, tone: "warn" },
    { title: "Oldest hold", value: oldestMs, text: durationText },
    { title: "Busy, last 5 min", value: groups && sum(groups.map(({ busy }) => busy)), tone: "warn" },
    { title: "Lost, last 5 min", value: groups && sum(groups.map(({ lost }) => lost)), tone: "bad" },
  ];
  return (
    <dl class="summary data">
      {figures.map(({ title, value, tone, text = numberText }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd class={value ? tone : undefined}>{value === undefined ? "–" : text(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
