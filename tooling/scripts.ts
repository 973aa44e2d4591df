import { KEY_LOCKING_FLAG, type Script } from "../src/redis/script.js";
import * as data from "../src/redis/scripts/data.generated.js";
import * as guards from "../src/redis/scripts/guards.generated.js";
import * as lock from "../src/redis/scripts/lock.generated.js";
import * as metrics from "../src/redis/scripts/metrics.generated.js";
import * as objects from "../src/redis/scripts/objects.generated.js";
import * as survey from "../src/redis/scripts/survey.generated.js";
import type { Engine } from "../src/testing/engine.js";

const scripts: Record<string, Script> = {
  ...lock,
  ...data,
  ...guards,
  ...objects,
  ...metrics,
  ...survey,
};

const sourceOf = (script: Script): string => KEY_LOCKING_FLAG + script.parts.join("");

const namesByReference = new Map(
  Object.entries(scripts).flatMap(([name, script]) =>
    [script.sha, script.keyLockingSha, script.parts.join(""), sourceOf(script)].map((each) => [each, name]),
  ),
);

/** The script that a command runs, or else the command's own name. */
export const scriptNameOf = ([command, reference = ""]: string[]): string =>
  namesByReference.get(reference) ?? String(command);

export const scriptFor = (sha: string): Script | undefined => scripts[namesByReference.get(sha) ?? ""];

/** Warms the script cache, so that no request is spent on NOSCRIPT. */
export async function loadScripts(engine: Engine): Promise<void> {
  for (const script of Object.values(scripts)) await engine(["SCRIPT", "LOAD", sourceOf(script)]);
}

/** A count of a misspelt name would be 0 whatever happened, and a fault for it would never strike. */
export function knownScript(name: string): string {
  if (Object.hasOwn(scripts, name) || ["SCAN", "DBSIZE", "INFO"].includes(name)) return name;
  throw new Error(`There is no script "${name}".`);
}
