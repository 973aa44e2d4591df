/** Searching users' text, and shortening it. */

/** Drops case, accents, width and invisible characters. Going through both cases joins ß with SS, and ς with σ. */
export const folded = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .toUpperCase()
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, "");

export const wordsOf = (query: string): string[] => folded(query).split(/\s+/).filter(Boolean);

const MOST_CHARACTERS = 60;
const KEPT = { atStart: 32, atEnd: 14, aroundMatch: 6 };
const graphemes = new Intl.Segmenter();

/** The first and last character of each word's first match. */
function matchesIn(characters: string[], words: string[]): [number, number][] {
  if (words.length === 0) return [];
  const parts = characters.map(folded);
  const owners = parts.flatMap((part, index) => Array<number>(part.length).fill(index));
  const whole = parts.join("");
  return words.flatMap((word) => {
    const at = whole.indexOf(word);
    return at < 0 ? [] : [[owners[at] ?? 0, owners[at + word.length - 1] ?? 0]];
  });
}

/** Keeps the parts that match a search's `words`, and both ends, since names tend to differ at their end. */
export function shortened(text: string, words: string[] = []): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const characters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  if (characters.length <= MOST_CHARACTERS) return text;
  const matches = matchesIn(characters, words);
  const isKept = (index: number): boolean =>
    index < KEPT.atStart ||
    index >= characters.length - KEPT.atEnd ||
    matches.some(([first, last]) => index >= first - KEPT.aroundMatch && index <= last + KEPT.aroundMatch);
  return characters.map((each, index) => (isKept(index) ? each : isKept(index - 1) ? "…" : "")).join("");
}
