/** Taking over a lease that was handed off. */

import type { Client } from "../client/client.js";
import type { Completion } from "../lease/last-step.js";
import { leaseOf } from "../lease/lease.js";
import { keep, run } from "../lease/run.js";
import type { Lease, Work } from "../lease/types.js";
import type { Grant, Hold } from "../store/hold.js";
import { waitForGrant } from "./attempt.js";
import type { LockRequest } from "./options.js";

/** With a `loanMs`, the ticket is only lent: for that long, the taker may give it back. */
export function grantForTicket(client: Client, spec: Hold, signal?: AbortSignal, loanMs = 0): Promise<Grant> {
  return waitForGrant(
    client,
    { spec, waitMs: 0, signal },
    {
      canStartOver: false,
      ask: async (attempt, poll) => client.store.try({ by: "ticket", spec, loanMs }, attempt, poll),
      withdrawal: loanMs > 0 ? (key, options) => client.store.giveBack(key, spec, options) : undefined,
    },
  );
}

export async function resume(client: Client, ticket: Hold, request: LockRequest): Promise<Lease> {
  return leaseOf(
    await keep(client, await grantForTicket(client, ticket, request.signal), request),
    ticket.name,
  );
}

/** Work that fails gives the ticket back, since the queue that carried it will deliver it again. */
export async function resumeWith<T>(
  client: Client,
  ticket: Hold,
  request: LockRequest,
  work: Work<T>,
): Promise<T> {
  const grant = await grantForTicket(client, ticket, request.signal, request.maxHoldMs + ticket.ttlMs);
  const giveBack: Completion = (options) => client.store.giveBack(grant.hold, ticket, options);
  const covered = await keep(client, grant, request, { giveBack });
  const { active } = covered;
  return run(covered, {
    work: () => work(leaseOf(covered, ticket.name)),
    finish: ({ failure }) => (failure && !active.loss && !active.isDowngraded ? giveBack : undefined),
  });
}
