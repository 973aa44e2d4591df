/** The table of holders, oldest first: a stuck one rises to the top. */
import type { HolderInfo } from "../../index.js";
import type { HeldLock } from "./api.js";
import { byId, durationText, element, setText } from "./dom.js";

export type Holder = HolderInfo & Pick<HeldLock, "name" | "waiters">;

interface Column {
  className: string;
  /** Shown beside the cell where there is no room for a header. */
  title?: string;
  text(holder: Holder): string;
}

const MOST_ROWS = 500;

function modeText({ mode, permits, limit, holds }: Holder): string {
  return (limit ? `${permits} of ${limit} permits` : mode) + (holds > 1 ? `, ${holds} holds` : "");
}

const COLUMNS: Column[] = [
  { className: "label", text: ({ label }) => label || "(no label)" },
  { className: "", title: "Mode", text: modeText },
  { className: "number", title: "Age", text: ({ heldMs }) => durationText(heldMs) },
  { className: "number", title: "Time left", text: ({ remainingMs }) => durationText(remainingMs) },
  { className: "number", title: "Waiters", text: ({ waiters }) => String(waiters) },
];

// A holder keeps its row between refreshes, so a click or the focus is never lost to one.
let rows = new Map<string, HTMLTableRowElement>();

function newRow(holder: Holder, onForce: (holder: Holder) => void): HTMLTableRowElement {
  const row = element("tr");
  row.append(Object.assign(element("th", "", holder.name), { scope: "row" }));
  for (const { className, title } of COLUMNS) {
    const cell = row.appendChild(element("td", className));
    if (title) cell.dataset.title = title;
  }
  const button = row
    .appendChild(element("td", "action"))
    .appendChild(element("button", "danger", "Force-release"));
  button.addEventListener("click", () => onForce(holder));
  return row;
}

export function showHolders(locks: HeldLock[], onForce: (holder: Holder) => void): void {
  const holders = locks
    .flatMap(({ name, waiters, holders }) => holders.map((holder) => ({ ...holder, name, waiters })))
    .sort((a, b) => a.token - b.token);
  const shown = new Map<string, HTMLTableRowElement>();
  for (const holder of holders.slice(0, MOST_ROWS)) {
    const id = `${holder.token} ${holder.name}`;
    const row = rows.get(id) ?? newRow(holder, onForce);
    for (const [index, { text }] of COLUMNS.entries()) setText(row.cells[index + 1] as Element, text(holder));
    shown.set(id, row);
  }

  const body = byId("holders");
  for (const [id, row] of rows) if (!shown.has(id)) row.remove();
  for (const [index, row] of [...shown.values()].entries()) {
    if (body.children[index] !== row) body.insertBefore(row, body.children[index] ?? null);
  }
  rows = shown;
  const cut = holders.length > MOST_ROWS ? `, showing the oldest ${MOST_ROWS} holders` : "";
  setText(byId("lock-count"), `${locks.length}${cut}`);
}
