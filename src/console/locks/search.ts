import type { Target } from "../../survey/scan.js";
import type { Call } from "../api.js";

export interface Progress {
  /** Whether it is reading as fast as it can. Otherwise it reads one page at each refresh. */
  isHurried: boolean;
  /** Whether it has been through the whole database once. */
  isComplete: boolean;
  scannedKeys: number;
  /** Unknown for a database that one request covers. */
  totalKeys: number | undefined;
  /** How many keys the last whole walk covered. */
  walkedKeys: number;
}

const HURRIED_PAGES = 10;
const MOST_HURRIED_KEYS = 2_000_000;

/** The endless walk of the database. It is billed by the page, so only its first round is hurried. */
export class Search {
  progress: Progress = {
    isHurried: true,
    isComplete: false,
    scannedKeys: 0,
    totalKeys: undefined,
    walkedKeys: 0,
  };
  #cursor: string | undefined;

  async step(call: Call): Promise<Target[]> {
    const before = this.progress;
    const page = await call("locks/scan", {
      cursor: this.#cursor,
      pages: before.isHurried ? HURRIED_PAGES : 1,
    });
    // An overlapping step has been over the same ground.
    if (this.progress !== before) return page.found;
    const scannedKeys = before.scannedKeys + page.scannedKeys;
    const totalKeys = page.totalKeys ?? before.totalKeys;
    this.#cursor = page.cursor;
    this.progress = page.cursor
      ? { ...before, scannedKeys, totalKeys, isHurried: before.isHurried && scannedKeys < MOST_HURRIED_KEYS }
      : { isHurried: false, isComplete: true, scannedKeys: 0, totalKeys, walkedKeys: scannedKeys };
    return page.found;
  }
}
