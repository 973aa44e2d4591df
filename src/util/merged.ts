/**
 * `{ ...base, ...more }` for the paths that every call takes. In Node.js 20, a spread that is followed by new fields
 * takes ten times as long as this, and can double a lock's CPU.
 */
export const merged = <Base extends object, More extends object>(
  base: Base | undefined,
  more: More,
): Base & More => Object.assign({}, base, more);
