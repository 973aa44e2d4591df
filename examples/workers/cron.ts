/** A cron trigger whose tick runs once, even if it fires twice. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";

const locks = createLocks({ env });

export default {
  async scheduled({ cron, scheduledTime }) {
    await locks.once(`report:${cron}:${scheduledTime}`, async () => {
      await env.DB.prepare("INSERT INTO reports SELECT ?, total(cents) FROM payments")
        .bind(scheduledTime)
        .run();
    });
  },
} satisfies ExportedHandler;
