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

export const timeText = (at: number): string => new Date(at).toLocaleTimeString();
