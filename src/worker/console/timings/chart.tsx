/** Lines over time, from 0 to the highest value. */
import type { VNode } from "preact";
import type { Series } from "../../../metrics/history.js";
import { clockText } from "../format.js";
import { type Measure, readingOf } from "./measures.js";

interface Props {
  title: string;
  measures: [Measure, ...Measure[]];
  points: Series["points"];
  /** The index of the point whose values the legend gives. */
  chosen: number;
  onChoose(index: number | undefined): void;
}

/** A step with no value is a gap. Each run begins with a dot, so that a run of one point shows too. */
const pathOf = (values: (number | null)[], top: number): string =>
  values
    .map((value, index) => {
      if (value === null) return "";
      const place = `${index} ${(100 - (100 * value) / (top || 1)).toFixed(1)}`;
      return (values[index - 1] ?? null) === null ? `M${place}h0` : `L${place}`;
    })
    .join("");

export function Chart({ title, measures, points, chosen, onChoose }: Props): VNode {
  const last = points.length - 1;
  const top = Math.max(...measures.flatMap(({ of }) => points.map((point) => of(point) ?? 0)));
  const point = points[chosen];

  function choose({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onChoose(Math.max(0, Math.min(last, Math.round((last * (clientX - left)) / width))));
  }

  return (
    <figure>
      <figcaption>
        <strong>{title}</strong>
        {measures.map((measure) => (
          <span key={measure.title} class={`legend ${measure.tone}`}>
            {measure.title} <b>{point && readingOf(measure, point)}</b>
          </span>
        ))}
      </figcaption>
      <p class="axis">{top > 0 ? measures[0].text(top) : "None"}</p>
      <svg
        role="img"
        aria-label={`${title}, at most ${measures[0].text(top)}`}
        viewBox={`0 0 ${last} 100`}
        preserveAspectRatio="none"
        onPointerMove={choose}
        onPointerDown={choose}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && onChoose(undefined)}
      >
        <path class="grid" d={`M0 0H${last}M0 50H${last}M0 100H${last}M${chosen} 0V100`} />
        {measures.map(({ title, tone, of }) => (
          <path key={title} class={tone} d={pathOf(points.map(of), top)} />
        ))}
      </svg>
      <p class="axis">
        {[0, last >> 1, last].map((index) => (
          <span key={index}>{clockText(points[index]?.at ?? 0)}</span>
        ))}
      </p>
    </figure>
  );
}
