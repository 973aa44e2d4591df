/** A promise and its resolver. The one in `support/helpers.ts` comes with vitest, which workerd cannot load. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
