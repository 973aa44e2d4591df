import type { Scene, Workload } from "../serve.js";

export const work = (): number => 1;

export const keysOf = (id: string, length: number): string[] =>
  Array.from({ length }, (_, index) => `${id}:${index}`);

/** About 130 bytes each, as JSON. */
export const customers = (length: number): object[] =>
  Array.from({ length }, (_, id) => ({
    id,
    name: `Customer ${id}`,
    email: `user${id}@example.com`,
    balance: id * 1.25,
    tags: ["new", "trade"],
    address: { zip: `1${id}` },
  }));

const LARGE = customers(800);

/** A call that stores 100 KB, beside a bare client that does. */
export const storingLarge = (call: (scene: Scene, value: object) => Promise<unknown>): Workload => ({
  call: (scene) => call(scene, LARGE),
  bare: () => LARGE,
});
