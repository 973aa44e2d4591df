/** Which parcels go in one request. Upstash takes 10 MB a request, and sends no more than that in reply. */
import type { Parcel } from "./parcel.js";

/** A character takes at most 6 bytes in a request. The largest step fits by itself. */
const MOST_CHARACTERS = 1_000_000;
/** A proxy may refuse a request for a parcel of this size, so such parcels travel apart from the small ones. */
export const LARGE_CHARACTERS = 65_536;
/** Escaping doubles the size of JSON at most. */
const MOST_REPLY_BYTES = 4_000_000;
/** No reply needs more than this, unless it holds users' values. */
const LEAST_REPLY_BYTES = 4000;

const replyBytesOf = (parcel: Parcel): number => parcel.replyBytes + LEAST_REPLY_BYTES;

class Load {
  readonly parcels: Parcel[] = [];
  #most: number;
  #characters = 0;
  #replyBytes = 0;

  constructor(most: number) {
    this.#most = most;
  }

  hasRoomFor(parcel: Parcel): boolean {
    return (
      this.parcels.length < Math.min(this.#most, parcel.mostTogether) &&
      this.#characters + parcel.characters <= MOST_CHARACTERS &&
      this.#replyBytes + replyBytesOf(parcel) <= MOST_REPLY_BYTES
    );
  }

  add(parcel: Parcel): void {
    this.parcels.push(parcel);
    this.#most = Math.min(this.#most, parcel.mostTogether);
    this.#characters += parcel.characters;
    this.#replyBytes += replyBytesOf(parcel);
  }
}

/** Keeps the parcels' order, except that the small ones pass those that must travel apart. */
export function loadsOf(parcels: Parcel[], most: number): Parcel[][] {
  const loads: Parcel[][] = [];
  const open: Record<string, Load> = {};
  for (const parcel of parcels) {
    const lane = parcel.characters > LARGE_CHARACTERS || parcel.mostTogether < most ? "apart" : "small";
    if (!open[lane]?.hasRoomFor(parcel)) {
      open[lane] = new Load(most);
      loads.push(open[lane].parcels);
    }
    open[lane].add(parcel);
  }
  return loads;
}

/** Gives the size that each parcel's reply may have, as `lua/include/allowance.lua` takes it. */
export function allowancesIn(load: Parcel[]): (parcel: Parcel) => number {
  if (load.length === 1) return () => 0;
  const knownBytes = load.reduce((sum, { replyBytes }) => sum + replyBytes, 0);
  const share = Math.floor((MOST_REPLY_BYTES - knownBytes) / load.length);
  return ({ replyBytes }) => replyBytes + share;
}
