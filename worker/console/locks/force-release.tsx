import type { VNode } from "preact";
import type { LockKind } from "../../../src/core/spaces.js";
import type { HolderInfo } from "../../../src/store/lock-store.js";
import { countText, durationText } from "../format.js";
import { splitWebhookName } from "../keys/webhook-name.js";
import { Fact, WholeNames } from "../parts/facts.js";
import { type Question, useSession } from "../session.js";
import { shortened } from "../text.js";

interface Props {
  kind: LockKind;
  name: string;
  holder: Omit<HolderInfo, "mode" | "holds">;
}

function Extent({ found, all }: { found: number; all: number }): VNode | null {
  if (all === 1) return null;
  if (found >= all) return <p>It holds {all} names together, and all of them will be freed.</p>;
  return (
    <p class="bad">
      <strong>This list may be incomplete.</strong> It took {all} names together, and the search has found{" "}
      {found} of them. Only those will be freed, and any others stay locked.
    </p>
  );
}

/** The request names the token that was shown, so it cannot free a holder that has taken over since. */
function questionFor({ kind, name, holder }: Props): Question {
  const { token, label, heldMs, remainingMs, names = [name], nameCount = names.length } = holder;
  const others = names.length > 1 ? ` and ${countText(names.length - 1, "other name")}` : "";
  const subject = shortened(name) + others;
  const rest =
    nameCount > names.length
      ? ` Up to ${countText(nameCount - names.length, "more name")} may still be locked.`
      : "";
  return {
    title: kind === "lock" ? "Force-release this holder?" : "Force-release this claim?",
    action: "Force-release",
    details: (
      <>
        <WholeNames names={names} />
        <dl class="facts">
          <Fact title="Endpoint" text={kind === "webhook" ? splitWebhookName(name)?.name : undefined} />
          <Fact title="Holder" text={label || "No label"} />
          <Fact title="Held for" text={`${durationText(heldMs)}, with ${durationText(remainingMs)} left`} />
          <Fact title="Token" text={String(token)} />
        </dl>
        <Extent found={names.length} all={nameCount} />
        <p class="hint">
          This does not stop its work.{" "}
          {kind === "lock"
            ? "If it is still running, it goes on without the lock until its next checkpoint or heartbeat."
            : "The next caller with this key runs the work again, even if this run is still going, but skips any steps that are done."}
        </p>
      </>
    ),
    async act(call) {
      const { released } = await call("locks/force-release", { kind, name: names, token });
      return released ? `Released ${subject}.${rest}` : `That holder of ${subject} had already gone.`;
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
