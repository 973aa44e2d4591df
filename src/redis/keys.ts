/**
 * Keeps users' text from meaning anything in a key, a SCAN pattern or a record. It escapes UTF-16 units, so
 * it keeps prefixes and tells apart even strings that are not valid Unicode.
 */
export const escapeText = (text: string): string =>
  text.replace(/[^\w.:/@-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const unescapeText = (text: string): string =>
  text.replace(/%(.{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Every key is `prefix:space:{name}`, plus a suffix. The braces give one name's keys one Upstash key lock. */
export class Keys {
  readonly #prefix: string;

  constructor(prefix: string) {
    this.#prefix = escapeText(prefix);
  }

  of(space: string, name: string, suffix?: string): string {
    return `${this.#prefix}:${space}:{${escapeText(name)}}${suffix ? `:${suffix}` : ""}`;
  }

  isOwn(key: string): boolean {
    return key.startsWith(`${this.#prefix}:`);
  }

  patternFor(space: string, namePrefix: string): string {
    return `${this.of(space, namePrefix).slice(0, -1)}*}`;
  }

  nameIn(key: string): string {
    return unescapeText(key.slice(key.indexOf("{") + 1, -1));
  }
}
