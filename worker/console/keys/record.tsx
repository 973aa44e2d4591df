/** What a guard has for one key, and what can be done about it. */
import type { VNode } from "preact";
import type { GuardKind } from "../../../src/core/spaces.js";
import type { Replies } from "../api.js";
import { durationText, momentText } from "../format.js";
import { ForceRelease } from "../locks/force-release.js";
import { Fact, WholeNames } from "../parts/facts.js";
import { UserText } from "../parts/user-text.js";
import { type Question, useSession } from "../session.js";
import { shortened } from "../text.js";

interface Props {
  /** `name` is a webhook's endpoint. */
  which: { kind: GuardKind; key: string; name?: string };
  record: Replies["guards/peek"];
}

export const NO_TRACE =
  "Work that failed leaves no record, and neither does a run whose record has expired, so it may still have been tried or done.";

/** The request names the token that was shown, so it cannot remove the record of a later run. */
const forgetting = (which: Props["which"], token: number): Question => ({
  title: "Forget this key?",
  action: "Forget",
  details: (
    <>
      <WholeNames names={[which.key]} />
      <dl class="facts">
        <Fact title="Endpoint" text={which.name} />
      </dl>
      <p class="hint">
        Its result is removed, and the next caller with this key runs the work again. But its steps, the calls
        of <code>once</code> inside it, keep records of their own, and are skipped unless you forget those
        too.
      </p>
    </>
  ),
  async act(call) {
    const { forgotten } = await call("guards/forget", { ...which, token });
    return forgotten
      ? `Forgot ${shortened(which.key)}.`
      : `Nothing was forgotten: that record of ${shortened(which.key)} had already gone.`;
  },
});

function bodyText(base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const text = new TextDecoder().decode(bytes);
  return /\uFFFD|[^\P{Cc}\s]/u.test(text) ? `Not text. In base64: ${base64}` : text || "Empty";
}

/** The rows for a stored value. An HTTP guard's is a response. */
function Stored({ isHttp, value }: { isHttp: boolean; value: unknown }): VNode {
  const { status, headers, body } = Object(value);
  if (!isHttp || !Array.isArray(headers)) return <Fact title="Value" text={JSON.stringify(value)} />;
  return (
    <>
      <Fact title="Status" text={String(status)} />
      <Fact title="Headers" text={headers.map((pair) => pair.join(": ")).join("\n") || undefined} />
      <Fact title="Body" text={body === undefined ? "Not kept" : bodyText(body)} />
    </>
  );
}

export function GuardRecord({ which, record }: Props): VNode {
  const { ask, role } = useSession();
  if (record.status === "absent") {
    return (
      <p>
        <strong>No record</strong> any more. {NO_TRACE}
      </p>
    );
  }
  if (record.status === "running") {
    return (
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
    );
  }
  const isHttp = which.kind === "webhook" || which.kind === "request";
  return (
    <>
      <p>
        <strong>Done.</strong> It ran on {momentText(record.ranAt)}, and is remembered for another{" "}
        <span aria-live="off">{durationText(record.remainingMs)}</span>.
      </p>
      {isHttp && role !== "admin" && <p class="hint">Only the admin key is shown a stored response.</p>}
      <dl class="facts">
        <Stored isHttp={isHttp} value={record.value} />
      </dl>
      <button type="button" class="release" onClick={() => ask(forgetting(which, record.token))}>
        Forget
      </button>
    </>
  );
}
