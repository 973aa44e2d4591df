export function durationText(ms: number | null): string {
  if (ms === null) return "–";
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds < 1) return `${Math.max(0, Math.round(ms))} ms`;
  if (seconds < 10) return `${Math.floor(ms / 100) / 10} s`;
  if (minutes < 1) return `${seconds} s`;
  if (minutes < 60) return seconds % 60 ? `${minutes} min ${seconds % 60} s` : `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.floor(minutes / (24 * 60))} days`;
}

export const numberText = (count: number): string =>
  count.toLocaleString(
    undefined,
    count < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );

export const countText = (count: number, noun: string): string =>
  `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;

export const clockText = (at: number): string =>
  new Date(at).toLocaleTimeString(undefined, { hour: "2-digit", minute: "2-digit" });

const MOST_CHARACTERS = 60;
const graphemes = new Intl.Segmenter();

/** It keeps both ends, since names tend to differ at the last. */
export function shortened(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const characters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  if (characters.length <= MOST_CHARACTERS) return text;
  return `${characters.slice(0, 32).join("")}…${characters.slice(-14).join("")}`;
}
