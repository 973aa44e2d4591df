/** What a look-up found, kept up to date. */
import type { VNode } from "preact";
import type { Call } from "../api.js";
import { timeText } from "../format.js";
import { usePolling } from "../polling.js";
import { useSession } from "../session.js";
import { lookUp, type Typed } from "./look-up.js";
import { GuardRecord } from "./record.js";
import { Stock } from "./stock.js";

export type Sought = Typed | { kind: "inventory"; key: string };

const EVERY_MS = 2000;
// A finished record's value may be large, and seldom changes.
const DONE_EVERY_MS = 10_000;

async function read(call: Call, sought: Sought): Promise<{ view: VNode; isDone?: boolean }> {
  if (sought.kind === "inventory") {
    const levelsOf = async (name: string) => ({ name, levels: await call("inventory/inspect", { name }) });
    const typed = await levelsOf(sought.key);
    const meant = sought.key.trim();
    const isFinal = typed.levels.stock !== undefined || !meant || meant === sought.key;
    return { view: <Stock {...(isFinal ? typed : await levelsOf(meant))} /> };
  }
  const finding = await lookUp(call, sought);
  return { view: <GuardRecord {...finding} />, isDone: finding.record.status === "done" };
}

export function Result({ sought, changes }: { sought: Sought; changes: number }): VNode {
  const { call, isPaused } = useSession();
  const { value, at, failure } = usePolling(
    {
      read: () => read(call, sought),
      everyMs: ({ isDone }) => (isDone ? DONE_EVERY_MS : EVERY_MS),
      isPaused,
    },
    [sought, changes],
  );
  if (!value || !at) return <p class="finding">{failure ?? "Looking…"}</p>;
  return (
    <>
      {failure && (
        <p class="finding bad">
          Not up to date since {timeText(at)}. {failure}
        </p>
      )}
      {value.view}
    </>
  );
}
