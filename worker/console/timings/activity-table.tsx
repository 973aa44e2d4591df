import type { ComponentChild, VNode } from "preact";
import type { Activity } from "../../../src/metrics/history.js";
import { MEASURES, readingOf } from "./measures.js";

interface Props {
  /** The title of the first column. */
  subject: string;
  rows: { id: string | number; heading: ComponentChild; activity: Activity }[];
}

export function ActivityTable({ subject, rows }: Props): VNode {
  const measures = Object.values(MEASURES);
  return (
    <table class="data" aria-label={`Activity by ${subject.toLowerCase()}`}>
      <thead>
        <tr>
          <th scope="col">{subject}</th>
          {measures.map(({ title }) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, heading, activity }) => (
          <tr key={id}>
            <th scope="row">{heading}</th>
            {measures.map((measure) => (
              <td
                key={measure.title}
                data-title={measure.title}
                class={measure.of(activity) ? measure.tone : "none"}
              >
                {readingOf(measure, activity)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
