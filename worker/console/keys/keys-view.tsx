/** Finished work is not listed, so it is found by the key that its user knows. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Typed } from "./look-up.js";
import { Result, type Sought } from "./result.js";

const KINDS = {
  once: "once",
  singleFlight: "singleFlight",
  webhook: "webhookGuard",
  request: "idempotencyGuard",
  inventory: "inventory",
};

const KEY_TITLES: Record<string, string> = { webhook: "Event id", inventory: "Name" };

function Field({ title, name }: { title: string; name: keyof Typed }): VNode {
  return (
    <label>
      {title}
      <input
        name={name}
        required={name === "key"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

/** `changes` rises when the operator has changed something, which calls for another look. */
export function KeysView({ changes }: { changes: number }): VNode {
  const [kind, setKind] = useState<Sought["kind"]>("once");
  const [sought, setSought] = useState<Sought>();

  function submit(event: Event): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: keyof Typed): string | undefined => String(form.get(name) ?? "") || undefined;
    setSought({ kind, key: field("key") ?? "", name: field("name"), scope: field("scope") });
  }

  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Look up a key</h2>
          <p class="hint">
            See whether guarded work has run, or what an inventory has left. Type a key of several parts as a
            JSON list.
          </p>
        </div>
      </div>
      <form class="look-up" onSubmit={submit}>
        <label>
          Kind
          <select onChange={({ currentTarget }) => setKind(currentTarget.value as Sought["kind"])}>
            {Object.entries(KINDS).map(([each, title]) => (
              <option key={each} value={each}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {kind === "webhook" && <Field title="Guard's name" name="name" />}
        {kind === "request" && <Field title="Guard's name, if any" name="name" />}
        {kind === "request" && <Field title="Scope" name="scope" />}
        <Field title={KEY_TITLES[kind] ?? "Key"} name="key" />
        <button type="submit" class="primary">
          Look up
        </button>
      </form>
      <div aria-live="polite">
        {sought && <Result key={JSON.stringify(sought)} sought={sought} changes={changes} />}
      </div>
    </section>
  );
}
