/** One record or inventory that a look-up found, kept up to date. */
import type { VNode } from "preact";
import type { Match } from "../../../src/survey/search.js";
import type { Replies } from "../api.js";
import { numberText, timeText } from "../format.js";
import { Fact } from "../parts/facts.js";
import { UserText } from "../parts/user-text.js";
import { usePolling } from "../polling.js";
import { useSession } from "../session.js";
import { GuardRecord } from "./record.js";
import { splitWebhookName } from "./webhook-name.js";

const EVERY_MS = 2000;
// A finished record's value may be large, and seldom changes.
const DONE_EVERY_MS = 10_000;

const LEVELS = { Stock: "stock", Available: "available", Reserved: "reserved", Sold: "sold" } as const;

function Stock({ levels }: { levels: Replies["inventory/inspect"] }): VNode {
  if (levels.stock === undefined) return <p>It has been cleared.</p>;
  return (
    <dl class="facts">
      {Object.entries(LEVELS).map(([title, level]) => (
        <Fact key={title} title={title} text={numberText(levels[level] ?? 0)} />
      ))}
    </dl>
  );
}

export function Finding({ kind, name }: Match): VNode {
  const { call, isPaused, changes } = useSession();
  const webhook = kind === "webhook" ? splitWebhookName(name) : undefined;
  async function read(): Promise<{ view: VNode; isDone?: boolean }> {
    if (kind === "inventory") return { view: <Stock levels={await call("inventory/inspect", { name })} /> };
    const which = { kind, key: name, ...webhook };
    const record = await call("guards/peek", which);
    return { view: <GuardRecord which={which} record={record} />, isDone: record.status === "done" };
  }
  const { value, at, failure } = usePolling(
    { read, everyMs: ({ isDone }) => (isDone ? DONE_EVERY_MS : EVERY_MS), isPaused },
    [changes],
  );
  return (
    <div class="stack finding">
      <div class="title">
        <h3 class="name">
          <UserText text={webhook?.key ?? name} />
        </h3>
        <span class="tag">
          {kind}
          {webhook && <bdi> · {webhook.name}</bdi>}
        </span>
      </div>
      {failure && (
        <p class="bad">
          {at && `Not up to date since ${timeText(at)}.`} {failure}
        </p>
      )}
      {value?.view}
    </div>
  );
}
