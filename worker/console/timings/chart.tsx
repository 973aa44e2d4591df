/** Lines over time, from 0 to the highest value. */
import type { VNode } from "preact";
import type { Series } from "../../../src/metrics/history.js";
import { type Measure, readingOf } from "./measures.js";

interface Props {
  title: string;
  measures: [Measure, ...Measure[]];
  points: Series["points"];
  stepText(at: number): string;
  /** The index of the point whose values the legend gives. */
  chosen: number;
  onChoose(index: number | undefined): void;
}

/** A step with no value is a gap in the line, so a value between two gaps is drawn as a dot. */
function Line({ values, top, tone }: { values: (number | null)[]; top: number; tone: string }): VNode {
  const has = (index: number): boolean => typeof values[index] === "number";
  let [line, dots] = ["", ""];
  for (const [index, value] of values.entries()) {
    if (value === null) continue;
    const place = `${index} ${(100 - (100 * value) / (top || 1)).toFixed(1)}`;
    if (has(index - 1)) line += `L${place}`;
    else if (has(index + 1)) line += `M${place}`;
    else dots += `M${place}h0`;
  }
  return (
    <>
      <path class={tone} d={line} />
      <path class={`${tone} dots`} d={dots} />
    </>
  );
}

export function Chart({ title, measures, points, stepText, chosen, onChoose }: Props): VNode {
  const last = points.length - 1;
  const top = Math.max(...measures.flatMap(({ of }) => points.map((point) => of(point) ?? 0)));
  const isTopOver = measures.some(({ of, isOver }) =>
    points.some((each) => of(each) === top && isOver?.(each)),
  );
  const topText = measures[0].text(top);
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
      <p class="axis">{top > 0 ? `${isTopOver ? "over " : ""}${topText}` : "None"}</p>
      <svg
        role="img"
        aria-label={`${title}, ${isTopOver ? "up to over" : "at most"} ${topText}`}
        viewBox={`0 0 ${last} 100`}
        preserveAspectRatio="none"
        onPointerMove={choose}
        onPointerDown={choose}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && onChoose(undefined)}
      >
        <path class="grid" d={`M0 0H${last}M0 50H${last}M0 100H${last}M${chosen} 0V100`} />
        {measures.map(({ title, tone, of }) => (
          <Line key={title} tone={tone} values={points.map(of)} top={top} />
        ))}
      </svg>
      <p class="axis">
        {[0, last >> 1, last].map((index) => (
          <span key={index}>{stepText(points[index]?.at ?? 0)}</span>
        ))}
      </p>
    </figure>
  );
}
