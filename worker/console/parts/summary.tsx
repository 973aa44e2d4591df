/** The few figures that say whether anything is wrong. */
import type { VNode } from "preact";
import type { Recent } from "../../../src/metrics/history.js";
import { addressOf } from "../address.js";
import { durationText, numberText } from "../format.js";
import { isKeepingUp } from "../locks/search.js";
import { MOST_WATCHED, type Sight } from "../locks/watch.js";

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

interface Props {
  sight: Sight | undefined;
  recent: Recent | undefined;
  /** Shows the lock of this name in the list. */
  onFind(name: string): void;
}

export function Summary({ sight, recent, onFind }: Props): VNode {
  const held = sight?.entries.filter(({ holders }) => holders.length > 0);
  // The count is capped, since the extra names that one refresh happens to find would make it jump.
  const heldCount = held && Math.min(held.length, MOST_WATCHED);
  const isPartial = sight && (sight.isCrowded || !isKeepingUp(sight.search));
  const oldest = held?.toSorted((a, b) => b.heldMs - a.heldMs)[0];
  const oldestLink = (ms: number): VNode => (
    <a href={addressOf("locks")} onClick={() => onFind(oldest?.records[0]?.name ?? "")}>
      {durationText(ms)}
    </a>
  );
  // With no group, nothing is counting, and a 0 would be false comfort.
  const groups = recent?.groups.length ? recent.groups : undefined;
  const figures = [
    { title: "Held now", value: heldCount, isLeast: isPartial },
    // One waiter in Redis may stand for a whole line of callers in its process.
    {
      title: "Waiting now",
      value: sight?.waiting,
      tone: "warn",
      isLeast: sight?.isCrowded || !!sight?.waiting,
    },
    { title: "Oldest hold", value: oldest?.heldMs, text: oldestLink, isLeast: isPartial },
    { title: "Busy, last 5 min", value: groups && sum(groups.map(({ busy }) => busy)), tone: "warn" },
    {
      title: "Lost, last 5 min",
      value: groups && sum(groups.map(({ lost, forced }) => lost - forced)),
      tone: "bad",
    },
  ];
  return (
    <dl class="card summary data">
      {figures.map(({ title, value, tone, isLeast, text = numberText }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd class={value ? tone : undefined}>
            {isLeast && value !== undefined && <small>at least </small>}
            {value === undefined ? "–" : text(value)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
