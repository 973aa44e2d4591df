export const focusHeading = (): void =>
  document.querySelector<HTMLElement>("main h2")?.focus({ preventScroll: true });

/** A browser drops the focus when its element moves or goes. This puts it back, or else on the view's heading. */
export function keepFocusIn(root: HTMLElement): void {
  let last: HTMLElement | undefined;
  root.addEventListener("focusin", ({ target }) => {
    last = target as HTMLElement;
  });
  // A click on plain text drops the focus on purpose.
  document.addEventListener("pointerdown", ({ target }) => {
    if (!last?.contains(target as Node)) last = undefined;
  });
  new MutationObserver(() => {
    if (!last || document.activeElement !== document.body) return;
    if (last.isConnected) last.focus({ preventScroll: true });
    else focusHeading();
  }).observe(root, { childList: true, subtree: true });
}
