import type { VNode } from "preact";
import type { LockKind } from "../../core/spaces.js";
import type { HolderInfo } from "../../store/lock-store.js";
import { countText, durationText, shortened } from "../format.js";
import { UserText } from "../parts/user-text.js";
import { type Question, useSession } from "../session.js";

interface Props {
  kind: LockKind;
  name: string;
  holder: Pick<HolderInfo, "token" | "label" | "heldMs" | "remainingMs" | "names">;
}

/** It keeps the token that was shown, so a holder that has taken over since is safe. */
function questionFor({
  kind,
  name,
  holder: { token, label, heldMs, remainingMs, names = [name] },
}: Props): Question {
  const others = names.length > 1 ? ` and ${countText(names.length - 1, "other name")}` : "";
  const subject = shortened(name) + others;
  return {
    title: kind === "lock" ? "Force-release this holder?" : "Force-release this claim?",
    action: "Force-release",
    details: (
      <>
        {others && <p>It holds {names.length} names together, and all of them will be freed.</p>}
        <ul class="names">
          {names.map((each) => (
            <li key={each} class="name">
              <UserText text={each} />
            </li>
          ))}
        </ul>
        <dl class="facts">
          <dt>Holder</dt>
          <dd>{label ? <UserText text={label} /> : "No label"}</dd>
          <dt>Held for</dt>
          <dd>
            {durationText(heldMs)}, with {durationText(remainingMs)} left
          </dd>
          <dt>Token</dt>
          <dd>{token}</dd>
        </dl>
        <p class="hint">
          This does not stop its work.{" "}
          {kind === "lock"
            ? "If it is still running, it goes on without the lock until its next checkpoint or heartbeat."
            : "The next caller with this key runs the work again, even if this run is still going."}
        </p>
      </>
    ),
    async act(call) {
      const { released } = await call("locks/force-release", { kind, name: names, token });
      return released ? `Released ${subject}.` : `That holder of ${subject} had already gone.`;
    },
  };
}

export function ForceRelease(props: Props): VNode {
  const { ask } = useSession();
  const { name, holder } = props;
  const spoken = `Force-release ${shortened(name)}${holder.label && `, held by ${shortened(holder.label)}`}`;
  return (
    <button type="button" class="release" aria-label={spoken} onClick={() => ask(questionFor(props))}>
      Force-release
    </button>
  );
}
