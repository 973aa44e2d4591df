/** A job is split into one queue message for each part. The consumer of the last part finishes it. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { latch } from "edgelock/objects";

const locks = createLocks({ env });

interface Part {
  job: string;
  index: number;
  count: number;
  text: string;
}

async function countWords({ job, index, text }: Part): Promise<void> {
  await env.DB.prepare("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)")
    .bind(job, index, text.match(/\S+/g)?.length ?? 0)
    .run();
}

async function addUp(job: string): Promise<void> {
  await env.DB.prepare("INSERT INTO totals SELECT job, sum(words) FROM parts WHERE job = ?").bind(job).run();
}

export default {
  async queue({ messages }) {
    for (const message of messages) {
      const { job, index, count } = message.body;
      // A part is counted only after it is saved, and saving it again does no harm.
      await countWords(message.body);

      const { isLast } = await latch(locks, `words:${job}`, { count }).countDown(index);
      const finish = isLast ? await locks.once(["add-up", job], () => addUp(job), { remember: "14d" }) : null;
      if (finish?.status === "running")
        message.retry({ delaySeconds: Math.ceil(finish.retryAfterMs / 1000) });
      else message.ack();
    }
  },
} satisfies ExportedHandler<Cloudflare.Env, Part>;
