/** How a transaction's keys are checked, and go to a script that uses `lua/include/data.lua`. */
import type { Client } from "../client/client.js";
import { InvalidArgumentError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { SPACES } from "../core/spaces.js";
import { readKey } from "../guards/keys.js";
import type { Call, Database } from "../redis/database.js";
import type { Step } from "../redis/step.js";
import type { HoldKey } from "../store/hold.js";
import { describeName, namesOf, readName } from "../store/spec.js";
import { callFor } from "../store/wire.js";
import { merged } from "../util/merged.js";
import type { Once } from "./once.js";

function refuseKey(key: unknown, problem: string): never {
  throw new InvalidArgumentError("keys", `has ${describeName(String(key))}${problem}.`);
}

const keysOfOnce = ({ keys }: Database, { name }: Once): string[] => [
  keys.of(SPACES.once, name),
  keys.of(SPACES.once, name, "result"),
];

export function readDataKeys({ store }: Client, keys: unknown, once: Once | undefined): LockName {
  const db = store.database("transaction");
  const name = readName(keys, "keys");
  const names = namesOf(name);
  if (Array.isArray(keys) && keys.length > names.length) {
    const repeated = keys.find((key, index) => keys.indexOf(key) < index);
    refuseKey(repeated, " twice, as a transfer to oneself would, so one write would undo the other");
  }
  for (const key of names)
    if (db.keys.isOwn(readKey(key, "keys"))) refuseKey(key, ", which is under edgelock's own prefix");
  // Checked now, since this call's keys may later go in a script with those of other calls.
  if (once) db.assertTogether([...names, ...keysOfOnce(db, once)]);
  return name;
}

export function transactionCall<Args extends HoldKey>(
  db: Database,
  args: Args,
  onces: Once[],
  step: Step,
): Call<Args & { stepLives: string }> {
  const stepLives = onces.map(({ stepMs }) => stepMs).join(" ");
  const call = callFor(db, merged(args, { stepLives }), step, `commit:${args.id}`);
  call.keys.push(...namesOf(args.name), ...onces.flatMap((once) => keysOfOnce(db, once)));
  return call;
}
