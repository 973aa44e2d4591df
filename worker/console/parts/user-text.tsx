import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { useSession } from "../session.js";
import { shortened } from "../text.js";

/** The words in the search box. */
export const Sought = createContext<string[]>([]);

/** A name, label or value. A long one is shortened, with buttons to read it in full and to copy it. */
export function UserText({ text }: { text: string }): VNode {
  const { notify } = useSession();
  const [isWhole, setWhole] = useState(false);
  const short = shortened(text, useContext(Sought));
  if (short === text) return <bdi>{text}</bdi>;

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      notify("Copied.");
    } catch {
      setWhole(true);
      notify("The browser does not allow copying here. Select the text instead.");
    }
  }

  return (
    <span>
      <bdi>{isWhole ? text : short}</bdi>{" "}
      <span class="text-tools">
        <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Shorten" : "Show all"}
        </button>
        <button type="button" class="link" onClick={copy}>
          Copy
        </button>
      </span>
    </span>
  );
}
