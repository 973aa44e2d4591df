/** Which bits stand for an item. Stored filters depend on every step here, so none may change. */
import { stringToUint8Array } from "uint8array-extras";

export interface BloomShape {
  bits: number;
  hashes: number;
}

/** The size is worked out from the rounded number of hashes, so the error rate holds even with one hash. */
export function shapeFor(capacity: number, errorRate: number): BloomShape {
  const hashes = Math.max(1, Math.round(-Math.log2(errorRate)));
  return { hashes, bits: Math.ceil((-hashes * capacity) / Math.log1p(-(errorRate ** (1 / hashes)))) };
}

/** The positions follow a cubic. Evenly spaced, those of two items would coincide too often in a small filter. */
export async function positionsOf(item: string, { bits, hashes }: BloomShape): Promise<number[]> {
  const digest = new DataView(await crypto.subtle.digest("SHA-256", stringToUint8Array(item)));
  const word = (index: number): number => Number(digest.getBigUint64(index * 8) % BigInt(bits));
  let [position, step, bend] = [word(0), word(1), word(2)];
  const twist = word(3);
  return Array.from({ length: hashes }, () => {
    [position, step, bend] = [(position + step) % bits, (step + bend) % bits, (bend + twist) % bits];
    return position;
  });
}
