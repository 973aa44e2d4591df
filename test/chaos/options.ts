import { parseArgs } from "node:util";
import { readInteger } from "../../src/util/input.js";

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { seed: text, seeds: text, acquisitions: text, seconds: text, only: text },
});
export const firstSeed = readInteger("--seed", values.seed ?? 1, 0, 10_000);
export const seeds = readInteger("--seeds", values.seeds ?? 1, 1, 1000);
// A round's history is kept in memory, so a longer run takes more seeds.
export const acquisitions = readInteger("--acquisitions", values.acquisitions ?? 3000, 1, 250_000);
export const fewer = values.only ? acquisitions : Math.ceil(acquisitions / 6);
export const mostSeconds = readInteger("--seconds", values.seconds ?? 300, 1, 3600);

export const { only } = values;
