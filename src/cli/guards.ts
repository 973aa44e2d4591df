/** `peek` and `forget`. */

import { spaceOf } from "../core/spaces.js";
import type { Peeked, Which } from "../guards/records.js";
import { AS_CODED_TEXT, shown } from "../guards/shown-values.js";
import { readInteger } from "../util/input.js";
import type { Input, Options } from "./arguments.js";
import { connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { answer, duration, table, toJson } from "./output.js";

function whichIn({ kind = "once", name, scope }: Options): Which {
  const space = spaceOf(kind);
  if (space === "webhook" && !name)
    throw new Failure(EXIT.usage, "A webhook needs --name, its guard's name.");
  if (space === "request" && !scope)
    throw new Failure(EXIT.usage, "A request needs --scope, as its guard gave it.");
  return { kind: kind as Which["kind"], name, scope };
}

function detailsOf(peeked: Peeked): (string | number)[][] {
  if (peeked.status === "absent") return [["note", "so is work that failed, or whose record has expired"]];
  const token = ["token", peeked.token];
  const left = ["left", duration(peeked.remainingMs)];
  if (peeked.status === "running")
    return [token, ["held", duration(peeked.heldMs)], left, ["label", peeked.label]];
  const details = [token, ["ran", new Date(peeked.ranAt).toISOString()], left];
  return peeked.value === undefined ? details : [...details, ["value", toJson(peeked.value)]];
}

export async function peek({ subject: key, options }: Input): Promise<number> {
  const which = whichIn(options);
  const found = await (await connect(options)).locks.peek(key, { ...which, codec: AS_CODED_TEXT });
  const peeked = found.status === "done" ? { ...found, value: undefined, ...shown(found.value) } : found;
  answer(options, peeked, table([["status", peeked.status], ...detailsOf(peeked)]));
  return EXIT.ok;
}

export async function forget({ subject: key, options }: Input): Promise<number> {
  const which = whichIn(options);
  const token = options.token === undefined ? undefined : readInteger("--token", options.token, 1);
  const { locks, place } = await connect(options);
  if (await locks.forget(key, { ...which, token })) {
    answer(options, { forgotten: true }, [
      `Forgot ${key}, so its work can run again. Any steps keep records of their own.`,
    ]);
    return EXIT.ok;
  }
  const { status } = await locks.peek(key, which);
  const reasons = {
    absent: `it has no record on ${place}`,
    running: "its work is running. If that is stuck, free it with `edgelock release --kind`",
    done: token ? "its record has another token" : "its work has only just finished",
  };
  answer(options, { forgotten: false, status }, [`${key} was not forgotten: ${reasons[status]}.`]);
  return EXIT.no;
}
