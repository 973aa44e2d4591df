import { folded, wordsOf } from "../text.js";
import type { Entry } from "./entries.js";

/** Whether each word of the query is somewhere in an entry's names or labels. */
export function matcherFor(query: string): (entry: Entry) => boolean {
  const words = wordsOf(query);
  return ({ records, holders }) => {
    if (words.length === 0) return true;
    const texts = [
      ...records.map(({ name }) => name),
      ...holders.flatMap(({ label, names = [] }) => [label, ...names]),
    ];
    const all = folded(texts.join("\n"));
    return words.every((word) => all.includes(word));
  };
}
