import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Role } from "../auth.js";
import { callWith } from "./api.js";

export interface SignedIn {
  key: string;
  role: Role;
}

interface Props {
  /** Why the last session ended, unless the operator ended it. */
  reason: string;
  onSignIn(signedIn: SignedIn): void;
}

export function SignIn({ reason, onSignIn }: Props): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState(reason);
  useLayoutEffect(() => field.current?.focus(), []);

  function submit(event: Event): void {
    event.preventDefault();
    const key = field.current?.value.trim() ?? "";
    callWith(key)("keys/role", {}).then(
      ({ role }) => onSignIn({ key, role }),
      (error: Error) => setFailure(error.message),
    );
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <h1>edgelock</h1>
        <input autocomplete="username" value="edgelock" hidden />
        <label>
          API key or admin key
          <input ref={field} type="password" autocomplete="current-password" required />
        </label>
        {failure && (
          <p class="bad" role="alert">
            {failure}
          </p>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="hint">The key stays in this tab's memory, and is gone when you reload.</p>
      </form>
    </main>
  );
}
