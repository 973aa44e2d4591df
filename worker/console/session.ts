/** What every part of a signed-in page can do. */
import { createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Role } from "../auth.js";
import type { Call } from "./api.js";

/** What is asked before a change. */
export interface Question {
  title: string;
  details: VNode;
  /** What the button says. */
  action: string;
  /** Makes the change as the admin, and gives a sentence on what happened. */
  act(call: Call): Promise<string>;
}

export interface Session {
  role: Role;
  /** Signs out if the Worker no longer takes the key. */
  call: Call;
  isPaused: boolean;
  /** Rises when the operator has changed something, which calls for another look. */
  changes: number;
  ask(question: Question): void;
  notify(message: string): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext) as Session;
