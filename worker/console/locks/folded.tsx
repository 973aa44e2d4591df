import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { countText } from "../format.js";
import { Sought } from "../parts/user-text.js";
import { folded } from "../text.js";

const FIRST_NAMES = 3;

interface Props<T> {
  items: T[];
  children(item: T): VNode;
}

/** A multi-lock's names. Of many, it shows a few: those that match the search, and then those with waiters. */
export function FoldedNames<T extends { name: string; waiters?: number }>({
  items,
  children,
}: Props<T>): VNode {
  const words = useContext(Sought);
  const [isWhole, setWhole] = useState(false);
  if (items.length <= FIRST_NAMES + 1) return <>{items.map(children)}</>;

  const matches = ({ name }: T): number => words.filter((word) => folded(name).includes(word)).length;
  const ranked = items.toSorted((a, b) => matches(b) - matches(a) || (b.waiters ?? 0) - (a.waiters ?? 0));
  return (
    <>
      {(isWhole ? items : ranked.slice(0, FIRST_NAMES)).map(children)}
      <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
        {isWhole ? "Show fewer names" : `and ${countText(items.length - FIRST_NAMES, "more name")}`}
      </button>
    </>
  );
}
