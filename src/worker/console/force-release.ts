/** The confirmation. It keeps the token that was shown, so a holder that has taken over since is safe. */
import { call } from "./api.js";
import { byId, onSubmit, setText } from "./dom.js";
import type { Holder } from "./holders.js";

const dialog = byId<HTMLDialogElement>("confirm");
const adminKey = byId<HTMLInputElement>("admin-key");

/** Returns the function that opens it. `onDone` gets a sentence on what happened. */
export function setUpForceRelease(
  signedInKey: () => string,
  onDone: (outcome: string) => void,
): (holder: Holder) => void {
  let subject: Holder;

  onSubmit("confirm-form", async () => {
    const { name, token } = subject;
    try {
      const key = adminKey.value.trim() || signedInKey();
      const { released } = await call<{ released: boolean }>(key, "locks/force-release", { name, token });
      dialog.close();
      onDone(
        released ? `Released ${name}.` : `That holder of ${name} had already gone. Nothing was released.`,
      );
    } catch (error) {
      setText(byId("confirm-error"), (error as Error).message);
    }
  });
  byId("cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => byId<HTMLFormElement>("confirm-form").reset());

  return (holder) => {
    subject = holder;
    setText(
      byId("confirm-subject"),
      `${holder.name}, held by ${holder.label || "a holder with no label"}, token ${holder.token}.`,
    );
    setText(byId("confirm-error"), "");
    dialog.showModal();
  };
}
