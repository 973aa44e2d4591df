/**
 * Keeps users' text from meaning anything in a key, a SCAN pattern or a record. It escapes UTF-16 units, so
 * it keeps prefixes and tells apart even strings that are not valid Unicode.
 */
export const escapeText = (text: string): string =>
  text.replace(/[^\w.:/@-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const unescapeText = (text: string): string =>
  text.replace(/%(.{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** As Redis Cluster finds it: the text between the first "{" and the next "}", unless that is empty. */
export const tagIn = (text: string): string | undefined => /^[^{]*\{([^}]+)\}/.exec(text)?.[1];

/**
 * Every key is `prefix:space:{name}`, plus a suffix. The braces give one name's keys one Upstash key lock, and one
 * slot of a cluster. On a cluster, a name that has a tag is `prefix:space:{tag}{name}`. That tag is not escaped, so
 * that the user's own keys with the tag are in the same slot.
 */
export class Keys {
  readonly #prefix: string;
  readonly #isOnCluster: boolean;

  constructor(prefix: string, isOnCluster: boolean) {
    this.#prefix = escapeText(prefix);
    this.#isOnCluster = isOnCluster;
  }

  of(space: string, name: string, suffix?: string): string {
    const tag = this.#isOnCluster && tagIn(name);
    return `${this.#prefix}:${space}:${tag ? `{${tag}}` : ""}{${escapeText(name)}}${suffix ? `:${suffix}` : ""}`;
  }

  isOwn(key: string): boolean {
    return key.startsWith(`${this.#prefix}:`);
  }

  /** On a cluster this can match other keys too, so check the names that it finds. */
  patternFor(space: string, namePrefix: string): string {
    return `${this.#prefix}:${space}:${this.#isOnCluster ? "*" : ""}{${escapeText(namePrefix)}*}`;
  }

  nameIn(key: string): string {
    return unescapeText(key.slice(key.lastIndexOf("{") + 1, key.lastIndexOf("}")));
  }
}
