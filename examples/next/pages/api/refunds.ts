/** A Pages Router route that refunds once for each `Idempotency-Key`. */
import { idempotencyGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import type { NextApiRequest } from "next";
import { locks, redis } from "../../lib/locks";

// Next's parser would throw away the bytes by which a retry is recognised.
export const config = { api: { bodyParser: false } };

const userOf = (_: Request, { cookies }: NextApiRequest) => redis.get<string>(`session:${cookies.session}`);

export default nodeHandler(
  idempotencyGuard(locks, { name: "refunds", scope: userOf }, async (request) => {
    const { order } = await request.json();
    return Response.json({ refund: await redis.rpush("refunds", order) }, { status: 201 });
  }),
);
