/** What every part of a signed-in page can do. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Role } from "../worker/auth.js";
import type { Call } from "./api.js";
import type { Question } from "./parts/confirm.js";

export interface Session {
  role: Role;
  /** Signs out if the Worker no longer takes the key. */
  call: Call;
  isPaused: boolean;
  ask(question: Question): void;
  notify(message: string): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext) as Session;
