/** One lock or claim, with its holders under it. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HolderInfo } from "../../../src/store/lock-store.js";
import { countText, durationText, numberText } from "../format.js";
import { UserText } from "../parts/user-text.js";
import { type Entry, kindText } from "./entries.js";
import { FoldedNames } from "./folded.js";
import { ForceRelease } from "./force-release.js";

const FIRST_HOLDERS = 5;

function Holder({ entry: { kind, records }, holder }: { entry: Entry; holder: HolderInfo }): VNode {
  const { label, permits, holds, isHandedOff, heldMs, remainingMs, names = [] } = holder;
  const elsewhere = names.filter((name) => !records.some((record) => record.name === name));
  return (
    <li class="holder">
      <div class="who">
        {label ? <UserText text={label} /> : <span class="hint">No label</span>}
        {permits && <span class="hint">{countText(permits, "permit")}</span>}
        {holds > 1 && <span class="hint">{holds} holds</span>}
        {isHandedOff && <span class="tag info">Handed off, not yet resumed</span>}
        {elsewhere.length > 0 && <span class="hint">together with</span>}
        <FoldedNames items={elsewhere.map((name) => ({ name }))}>
          {({ name }) => (
            <span key={name} class="name">
              <UserText text={name} />
            </span>
          )}
        </FoldedNames>
      </div>
      <span class="time">
        <span class="hint">held</span> {durationText(heldMs)}
      </span>
      <span class="time">
        {durationText(remainingMs)} <span class="hint">left</span>
      </span>
      <ForceRelease kind={kind} name={records[0]?.name ?? ""} holder={holder} />
    </li>
  );
}

export function LockEntry({ entry }: { entry: Entry }): VNode {
  const { kind, records, holders, hasWaiters, isStuck } = entry;
  const [isWhole, setWhole] = useState(false);
  return (
    <li class={hasWaiters || isStuck ? "entry blocking" : "entry"}>
      <div class="title">
        <FoldedNames items={records}>
          {(record) => (
            <span key={record.name} class="record">
              <h3 class="name">
                <UserText text={record.name} />
              </h3>
              {record.waiters > 0 && <span class="tag warn">{numberText(record.waiters)}+ waiting</span>}
            </span>
          )}
        </FoldedNames>
        {isStuck && !hasWaiters && <span class="tag warn">held up callers</span>}
        <span class="tag kind">{kindText(entry)}</span>
      </div>
      {holders.length === 0 && (
        <p class="hint unheld">
          Nobody holds it.{" "}
          {kind === "debounce"
            ? "Its callers are waiting for a quiet moment."
            : "Its callers wait for their next poll, for another name of a multi-lock, or have died."}
        </p>
      )}
      <ul>
        {holders.slice(0, isWhole ? undefined : FIRST_HOLDERS).map((holder) => (
          <Holder key={holder.token} entry={entry} holder={holder} />
        ))}
      </ul>
      {holders.length > FIRST_HOLDERS && (
        <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? `Show the oldest ${FIRST_HOLDERS}` : `Show all ${countText(holders.length, "holder")}`}
        </button>
      )}
    </li>
  );
}
