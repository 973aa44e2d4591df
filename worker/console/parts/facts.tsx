/** What a question is about. */
import type { VNode } from "preact";
import { countText } from "../format.js";
import { UserText } from "./user-text.js";

const MOST_UNFOLDED = 5;

/** Never shortened, since two names may differ anywhere. */
export function WholeNames({ names }: { names: string[] }): VNode {
  const list = (shown: string[]): VNode => (
    <ul class="names">
      {shown.map((name) => (
        <li key={name} class="name">
          <bdi>{name}</bdi>
        </li>
      ))}
    </ul>
  );
  if (names.length <= MOST_UNFOLDED) return list(names);
  return (
    <div>
      {list(names.slice(0, 1))}
      <details class="more-names">
        <summary>and {countText(names.length - 1, "more name")}</summary>
        {list(names.slice(1))}
      </details>
    </div>
  );
}

/** One row of a `dl`, unless there is no text. */
export function Fact({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (text === undefined) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        <UserText text={text} />
      </dd>
    </>
  );
}
