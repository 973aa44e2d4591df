/** Finished work is not listed, so it is found by the id that its user knows. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sought } from "../../../src/survey/search.js";
import { addressOf } from "../address.js";
import { Result } from "./result.js";

export type Caller = Omit<Sought, "id">;

function Field({
  title,
  name,
  text = "",
}: {
  title: string;
  name: keyof Sought;
  text?: string | undefined;
}): VNode {
  return (
    <label>
      {title}
      <input
        name={name}
        defaultValue={text}
        required={name === "id"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

interface Props {
  id: string;
  caller: Caller;
  onCaller(caller: Caller): void;
}

export function KeysView({ id, caller, onCaller }: Props): VNode {
  const [tries, setTries] = useState(0);
  const form = useRef<HTMLFormElement>(null);
  // The browser's Back button changes the id, and what was typed must then give way.
  // A later effect would also wipe what was typed in the first moment.
  useLayoutEffect(() => form.current?.reset(), [id]);

  function submit(event: Event): void {
    event.preventDefault();
    const { id: typed = "", ...rest }: Partial<Sought> = Object.fromEntries(
      new FormData(form.current ?? undefined),
    );
    location.hash = addressOf("keys", typed);
    onCaller(rest);
    if (typed === id) setTries(tries + 1);
  }

  return (
    <section class="card">
      <div class="heading">
        <div>
          <h2 tabindex={-1}>Look up a key</h2>
          <p class="hint">See whether guarded work has run and when, or what an inventory has left.</p>
        </div>
      </div>
      <form ref={form} onSubmit={submit}>
        <div class="look-up">
          <Field title="Event id, key or inventory" name="id" text={id} />
          <button type="submit" class="primary">
            Look up
          </button>
        </div>
        <details open={Boolean(caller.scope)}>
          <summary>An Idempotency-Key also needs its scope</summary>
          <div class="look-up">
            <Field title="Scope" name="scope" text={caller.scope} />
            <Field title="Guard's name, if any" name="name" text={caller.name} />
          </div>
        </details>
      </form>
      <div aria-live="polite">{id && <Result key={`${tries} ${id}`} sought={{ id, ...caller }} />}</div>
    </section>
  );
}
