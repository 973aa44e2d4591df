const inUnits = (count: number, per: number, large: string, small: string): string =>
  `${Math.floor(count / per)} ${large}${count % per ? ` ${count % per} ${small}` : ""}`;

export function durationText(ms: number | null): string {
  if (ms === null) return "–";
  const seconds = Math.floor(ms / 1000);
  if (seconds < 1) return `${Math.max(0, Math.round(ms))} ms`;
  if (seconds < 10) return `${Math.floor(ms / 100) / 10} s`;
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return inUnits(seconds, 60, "min", "s");
  if (seconds < 48 * 3600) return inUnits(Math.round(seconds / 60), 60, "h", "min");
  return inUnits(Math.round(seconds / 3600), 24, "days", "h");
}

export const numberText = (count: number): string =>
  count.toLocaleString(
    undefined,
    count < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );

export const countText = (count: number, noun: string): string =>
  `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;

export const clockText = (at: number, withDay: boolean): string =>
  new Date(at).toLocaleString([], {
    weekday: withDay ? "short" : undefined,
    hour: "2-digit",
    minute: "2-digit",
  });

/** With its time zone, since it will be passed on to someone elsewhere. */
export const momentText = (at: number): string =>
  new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });

export const timeText = (at: number): string => new Date(at).toLocaleTimeString();
