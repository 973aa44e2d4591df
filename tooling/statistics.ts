export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Nearest rank, so the answer is always one of the values. */
export const percentile = (values: number[], rank: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((values.length * rank) / 100) - 1)] ?? Number.NaN;

/** A repeatable stream of numbers in (0, 1): the Lehmer generator, with Park and Miller's multiplier. */
export function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  // Neighbouring seeds would otherwise start with neighbouring numbers.
  let state = (Math.abs(Math.imul(seed + 1, 2654435761)) % (modulus - 1)) + 1;
  return () => {
    state = (state * 48271) % modulus;
    return state / modulus;
  };
}
