/** The question before any change. It sends one request, and claims no more than it knows of the outcome. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { callWith, Refusal } from "../api.js";
import { type Question, useSession } from "../session.js";

interface Props {
  question: Question;
  /** A request has ended, and may have changed something. */
  onSent(): void;
  onClose(): void;
}

const failureText = (error: Error): string =>
  error instanceof Refusal ? error.message : `${error.message} The request may still have gone through.`;

export function Confirm({ question: { title, details, action, act }, onSent, onClose }: Props): VNode {
  const { role, call, notify } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const adminKey = useRef<HTMLInputElement>(null);
  // A second click can come before the render that the first one causes.
  const isSending = useRef(false);
  const [{ isBusy, failure }, setState] = useState<{ isBusy?: true; failure?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isSending.current) return;
    isSending.current = true;
    setState({ isBusy: true });
    try {
      notify(await act(adminKey.current ? callWith(adminKey.current.value.trim()) : call));
      dialog.current?.close();
    } catch (error) {
      isSending.current = false;
      setState({ failure: failureText(error as Error) });
      // A phone's back gesture can close a dialog whatever the page says.
      if (!dialog.current?.open) notify(failureText(error as Error));
    }
    onSent();
  }

  const stayIfSending = (event: Event): unknown => isSending.current && event.preventDefault();
  // The second half of a double click on the button that opened the dialog is no answer to it.
  const ignoreRepeat = (event: MouseEvent): unknown => event.detail > 1 && event.preventDefault();

  return (
    <dialog
      ref={dialog}
      class="card"
      aria-labelledby="question"
      onClose={onClose}
      onCancel={stayIfSending}
      onKeyDown={(event) => event.key === "Escape" && stayIfSending(event)}
    >
      <form class="stack" onSubmit={submit}>
        <h2 id="question">{title}</h2>
        {details}
        {role !== "admin" && (
          <label>
            Admin key
            <input ref={adminKey} type="password" autocomplete="off" required autofocus />
          </label>
        )}
        {failure && (
          <p class="bad" role="alert">
            {failure}
          </p>
        )}
        {isBusy && <p role="alert">The request has been sent, and can no longer be cancelled.</p>}
        <div class="actions">
          <button
            type="button"
            disabled={isBusy}
            autofocus={role === "admin"}
            onClick={() => isSending.current || dialog.current?.close()}
          >
            Cancel
          </button>
          <button type="submit" class="destructive" aria-disabled={isBusy} onClick={ignoreRepeat}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
