import type { Scan } from "../../../src/survey/scan.js";

export interface Progress {
  /** Whether the search is reading as fast as it can. Otherwise it reads one page at each refresh. */
  isHurried: boolean;
  scannedKeys: number;
  /** Unknown for a database that one request covers. */
  totalKeys: number | undefined;
  /** The last walk through the whole database. A name that came into use after it began may have been missed. */
  lastWalk?: { keys: number; beganAt: number };
}

const HURRIED_PAGES = 10;

const FEW_KEYS = 5000;

/** Whether the walk comes round within ten seconds, so that what it has found is as good as everything. */
export const isKeepingUp = ({ lastWalk, scannedKeys }: Progress): boolean =>
  lastWalk !== undefined && Math.max(lastWalk.keys, scannedKeys) <= FEW_KEYS;

/** The endless walk of the database. It is billed by the page, so only its first round is hurried. */
export class Search {
  progress: Progress = {
    isHurried: true,
    scannedKeys: 0,
    totalKeys: undefined,
  };
  #cursor: string | undefined;
  #beganAt = 0;

  constructor(readonly mostHurriedKeys = 2_000_000) {}

  async step<T>(read: (page: object) => Promise<Scan<T>>): Promise<T[]> {
    const before = this.progress;
    if (!this.#cursor) this.#beganAt = Date.now();
    const page = await read({ cursor: this.#cursor, pages: before.isHurried ? HURRIED_PAGES : 1 });
    // An overlapping step has been over the same ground.
    if (this.progress !== before) return page.found;
    const scannedKeys = before.scannedKeys + page.scannedKeys;
    const totalKeys = page.totalKeys ?? before.totalKeys;
    this.#cursor = page.cursor;
    this.progress = page.cursor
      ? {
          ...before,
          scannedKeys,
          totalKeys,
          isHurried: before.isHurried && scannedKeys < this.mostHurriedKeys,
        }
      : {
          isHurried: false,
          scannedKeys: 0,
          totalKeys,
          lastWalk: { keys: scannedKeys, beganAt: this.#beganAt },
        };
    return page.found;
  }
}
