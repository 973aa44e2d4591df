/** Finished work is not listed, so it is found by the key that its user knows. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { GuardKind } from "../../core/spaces.js";
import { useSession } from "../session.js";
import { type Finding, lookUp, type Typed } from "./look-up.js";
import { GuardRecord } from "./record.js";

const GUARDS = {
  once: "once",
  singleFlight: "singleFlight",
  webhook: "webhookGuard",
  request: "idempotencyGuard",
};

function Field({
  title,
  name,
  isOptional,
}: {
  title: string;
  name: keyof Typed;
  isOptional?: boolean;
}): VNode {
  return (
    <label>
      {title}
      <input name={name} required={!isOptional} autocomplete="off" autocapitalize="off" spellcheck={false} />
    </label>
  );
}

/** `changes` rises when the operator has changed something, which calls for another look. */
export function KeysView({ changes }: { changes: number }): VNode {
  const { call } = useSession();
  const [kind, setKind] = useState<GuardKind>("once");
  const [typed, setTyped] = useState<Typed>();
  const [{ finding, message }, setAnswer] = useState<{ finding?: Finding; message?: string }>({});

  useEffect(() => {
    if (!typed) return;
    let isCurrent = true;
    setAnswer({ message: "Looking…" });
    lookUp(call, typed).then(
      (finding) => isCurrent && setAnswer({ finding }),
      ({ message }: Error) => isCurrent && setAnswer({ message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [typed, changes]);

  function submit(event: Event): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: keyof Typed): string | undefined => String(form.get(name) ?? "") || undefined;
    setTyped({ kind, key: field("key") ?? "", name: field("name"), scope: field("scope") });
  }

  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Look up a key</h2>
          <p class="hint">See whether guarded work has run. Type a key of several parts as a JSON list.</p>
        </div>
      </div>
      <form class="look-up" onSubmit={submit}>
        <label>
          Guard
          <select onChange={({ currentTarget }) => setKind(currentTarget.value as GuardKind)}>
            {Object.entries(GUARDS).map(([each, title]) => (
              <option key={each} value={each}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {kind === "webhook" && <Field title="Guard's name" name="name" />}
        {kind === "request" && <Field title="Guard's name, if any" name="name" isOptional />}
        {kind === "request" && <Field title="Scope" name="scope" />}
        <Field title={kind === "webhook" ? "Event id" : "Key"} name="key" />
        <button type="submit" class="primary">
          Look up
        </button>
      </form>
      <div aria-live="polite">
        {message && <p class="finding">{message}</p>}
        {finding && <GuardRecord {...finding} />}
      </div>
    </section>
  );
}
