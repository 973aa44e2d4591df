/** What a guard has for one key, and what can be done about it. */
import type { VNode } from "preact";
import { durationText } from "../format.js";
import { ForceRelease } from "../locks/force-release.js";
import { Fact, WholeNames } from "../parts/facts.js";
import { UserText } from "../parts/user-text.js";
import { type Question, useSession } from "../session.js";
import { shortened } from "../text.js";
import type { Finding } from "./look-up.js";

/** The same key is another record under another guard. A scope is left out, since it is often a credential. */
const Guard = ({ which: { kind, name } }: Pick<Finding, "which">): VNode | null =>
  name ? (
    <dl class="facts">
      <Fact title={kind === "webhook" ? "Endpoint" : "Guard"} text={name} />
    </dl>
  ) : null;

/** The request names the token that was shown, so it cannot remove the record of a later run. */
const forgetting = (which: Finding["which"], key: string, token: number): Question => ({
  title: "Forget this key?",
  action: "Forget",
  details: (
    <>
      <WholeNames names={[key]} />
      <Guard which={which} />
      <p class="hint">Its result is removed, and the next caller with this key runs the work again.</p>
    </>
  ),
  async act(call) {
    const { forgotten } = await call("guards/forget", { ...which, token });
    return forgotten
      ? `Forgot ${shortened(key)}.`
      : `Nothing was forgotten: that record of ${shortened(key)} had already gone.`;
  },
});

export function GuardRecord({ which, record }: Finding): VNode {
  const { ask } = useSession();
  const key = typeof which.key === "string" ? which.key : JSON.stringify(which.key);
  return (
    <div class="stack finding">
      <div class="title">
        <h3 class="name">
          <UserText text={key} />
        </h3>
        <span class="tag">{which.kind}</span>
      </div>
      <Guard which={which} />
      {record.status === "absent" && (
        <p>
          <strong>No record.</strong> The next caller with this key runs the work.
        </p>
      )}
      {record.status === "running" && (
        <>
          <p>
            <strong>Running</strong>{" "}
            <span aria-live="off">
              for {durationText(record.heldMs)}, with {durationText(record.remainingMs)} left on its claim.
            </span>{" "}
            <UserText text={record.label} />
          </p>
          <ForceRelease kind={which.kind} name={record.name} holder={record} />
        </>
      )}
      {record.status === "done" && (
        <>
          <p>
            <strong>Done</strong>, and remembered for another{" "}
            <span aria-live="off">{durationText(record.remainingMs)}</span>.
          </p>
          {"value" in record && (
            <p class="name">
              <UserText text={JSON.stringify(record.value)} />
            </p>
          )}
          <button type="button" class="release" onClick={() => ask(forgetting(which, key, record.token))}>
            Forget
          </button>
        </>
      )}
    </div>
  );
}
