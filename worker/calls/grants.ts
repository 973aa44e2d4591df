/** A grant as the API gives it. The server remembers nothing, so its caller carries the hold as a handle. */
import { LEASE, toHandle } from "../../src/store/handle.js";
import { type Grant, msUntil, validUntil } from "../../src/store/hold.js";
import type { Standing } from "../schemas.js";

export type Handed = Standing & { lease: string };

export const standingOf = ({ hold, reading }: Grant): Standing => ({
  token: hold.token,
  remainingMs: msUntil(validUntil(reading)),
});

export const handed = (grant: Grant): Handed => ({
  lease: toHandle(LEASE, grant.hold),
  ...standingOf(grant),
});
