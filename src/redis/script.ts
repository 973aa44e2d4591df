/** Without this first line, Upstash locks the whole database while a script runs. Stock Redis refuses it. */
export const KEY_LOCKING_FLAG = "#!lua flags=allow-key-locking\n";

export interface Script {
  /** Its includes, then its own code. Kept apart so that a bundle carries each include once. */
  readonly parts: readonly string[];
  readonly sha: string;
  /** The digest with the flag in front. Absent for a script that names no keys. */
  readonly keyLockingSha?: string;
}
