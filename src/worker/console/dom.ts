/** Text reaches the page only through `textContent`, so a name or a label can never become markup. */
export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  text = "",
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Leaves unchanged text alone, so that a refresh does not undo the operator's selection. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function onSubmit(formId: string, submit: () => Promise<void>): void {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}

export function durationText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds < 1) return `${ms} ms`;
  if (seconds < 10) return `${Math.floor(ms / 100) / 10} s`;
  if (minutes < 1) return `${seconds} s`;
  if (minutes < 60) return seconds % 60 ? `${minutes} min ${seconds % 60} s` : `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
