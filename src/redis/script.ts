/** Without this first line, Upstash locks the whole database while a script runs. Stock Redis refuses it. */
export const KEY_LOCKING_FLAG = "#!lua flags=allow-key-locking\n";

export type ScriptArgs = Record<string, string | number | boolean | readonly string[]>;

/** Generated from a file in `lua/`, whose `ARGS` header gives `Args`. */
export interface Script<Args = never> {
  /** The names of its arguments, in the order that they travel. */
  readonly args: readonly (keyof Args)[];
  /** Its arguments, its includes, then its own code. Kept apart so that a bundle carries each include once. */
  readonly parts: readonly string[];
  readonly sha: string;
  /** The digest with the flag in front. */
  readonly keyLockingSha: string;
}

export function encodeArgs<Args extends ScriptArgs>(script: Script<Args>, args: Args): string[] {
  let fields: string[] = [];
  for (const name of script.args) {
    const value = args[name] as ScriptArgs[string];
    if (typeof value === "object") fields = fields.concat(String(value.length), value);
    else fields.push(String(typeof value === "boolean" ? Number(value) : value));
  }
  return fields;
}
