import { createLocks, fenced } from "edgelock";

const locks = createLocks();

export const POST = () =>
  locks.withLock("tickets", async (lease) => {
    const data = fenced(lease);
    const ticket = Number(await data.get("last-ticket")) + 1;
    await data.set("last-ticket", ticket);
    return new Response(`Ticket ${ticket}\n`);
  });
