import { folded, wordsOf } from "../text.js";
import { type Entry, kindText } from "./entries.js";

// A letter or a digit alone would be found in nearly every kind.
const KIND_WORD = /^\D{3,}$/;

/** The entries that have each word of the query in their names, labels or kind. One of that very name comes first. */
export function matching(entries: Entry[], query: string): Entry[] {
  const words = wordsOf(query);
  if (words.length === 0) return entries;
  function matches(entry: Entry): boolean {
    const texts = [
      ...entry.records.map(({ name }) => name),
      ...entry.holders.flatMap(({ label, names = [] }) => [label, ...names]),
    ];
    const [all, kind] = [folded(texts.join("\n")), folded(kindText(entry))];
    return words.every((word) => all.includes(word) || (KIND_WORD.test(word) && kind.includes(word)));
  }
  const isNamed = ({ records }: Entry): number => Number(records.some(({ name }) => name === query));
  return entries.filter(matches).sort((a, b) => isNamed(b) - isNamed(a));
}
