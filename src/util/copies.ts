/**
 * One program may hold several copies of this package: one in each of Next.js's bundles, or one from `import` and
 * one from `require`. They find what they have in common under these keys.
 */

/** Raise the number in a release that changes the shape of anything kept under a key. */
export const sharedKey = (name: string): symbol => Symbol.for(`edgelock.3.${name}`);

/** `first`, unless another copy has already given its own. */
export function sharedByCopies<T>(name: string, first: T): T {
  const key = sharedKey(name);
  if (!(key in globalThis)) Object.defineProperty(globalThis, key, { value: first });
  return Reflect.get(globalThis, key);
}
