/** What an operator may mean by the text that they pasted. */
import { type GuardKey, readAnyKey } from "../guards/keys.js";

/** A key may really have spaces round it, or look like a list. So it counts as typed, and also as likely meant. */
export function readingsOf(text: string): GuardKey[] {
  const readings: GuardKey[] = [...new Set([text, text.trim() || text])];
  try {
    const parts: unknown = JSON.parse(text);
    if (Array.isArray(parts) && readAnyKey(parts)) readings.push(parts);
  } catch {
    // It is only text.
  }
  return readings;
}

/** A webhook's name starts with its endpoint, in which any colon is encoded. */
export const endpointIn = (name: string): string => name.replace(/:.*/s, "");

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The names that `keys` would have under an endpoint. A key may have been typed after its endpoint, in any case. */
export function namesUnder(endpoint: string, keys: string[]): string[] {
  const spellings = [endpoint, endpoint.replace(/%25|%3A/g, decodeURIComponent)].map(literally);
  const typedEndpoint = new RegExp(`^(${spellings.join("|")})[:\\s]+`, "iu");
  return keys.flatMap((key) => [key, key.replace(typedEndpoint, "")]).map((id) => `${endpoint}:${id}`);
}

/** Whether a name has each of the text's words whole, in any case: `evt_1` is in `charge:evt_1`, but not in `evt_12`. */
export function mentions(text: string): (name: string) => boolean {
  const words = text.trim().split(/\s+/);
  const patterns = words.map((word) => new RegExp(`(?<![\\p{L}\\d])${literally(word)}(?![\\p{L}\\d])`, "iu"));
  return (name) => patterns.every((pattern) => pattern.test(name));
}

/** A SCAN pattern for the text's longest plain word, in any case. It keeps most other keys from being sent at all. */
export function globFor(text: string): string {
  const [longest = ""] = (text.match(/\w{1,64}/g) ?? []).sort((a, b) => b.length - a.length);
  return longest.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
