/** What a guard has for one key, and what can be done about it. */
import type { VNode } from "preact";
import { durationText, shortened } from "../format.js";
import { ForceRelease } from "../locks/force-release.js";
import { UserText } from "../parts/user-text.js";
import { type Question, useSession } from "../session.js";
import type { Finding } from "./look-up.js";

const forgetting = (which: Finding["which"], key: string): Question => ({
  title: "Forget this key?",
  action: "Forget",
  details: (
    <>
      <p class="name">
        <UserText text={key} />
      </p>
      <p class="hint">Its result is removed, and the next caller with this key runs the work again.</p>
    </>
  ),
  async act(call) {
    const { forgotten } = await call("guards/forget", which);
    return forgotten ? `Forgot ${shortened(key)}.` : `${shortened(key)} no longer has a finished record.`;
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
      {record.status === "absent" && (
        <p>
          <strong>No record.</strong> The next caller with this key runs the work.
        </p>
      )}
      {record.status === "running" && (
        <>
          <p>
            <strong>Running</strong> for {durationText(record.heldMs)}, with{" "}
            {durationText(record.remainingMs)} left on its claim. <UserText text={record.label} />
          </p>
          <ForceRelease kind={which.kind} name={record.name} holder={record} />
        </>
      )}
      {record.status === "done" && (
        <>
          <p>
            <strong>Done</strong>, and remembered for another {durationText(record.remainingMs)}.
          </p>
          {"value" in record && (
            <p class="name">
              <UserText text={JSON.stringify(record.value)} />
            </p>
          )}
          <button type="button" class="release" onClick={() => ask(forgetting(which, key))}>
            Forget
          </button>
        </>
      )}
    </div>
  );
}
