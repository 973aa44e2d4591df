import type { Entry } from "./entries.js";

/** Drops case, accents, width and invisible characters. Going through both cases joins ß with SS, and ς with σ. */
const folded = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .toUpperCase()
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, "");

/** Whether each word of the query is somewhere in an entry's names or labels. */
export function matcherFor(query: string): (entry: Entry) => boolean {
  const words = folded(query).split(/\s+/).filter(Boolean);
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
