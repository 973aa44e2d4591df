/** Never run: `tsc` checks that only a handler that is given `res` may answer through it. */
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Locks } from "edgelock";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import express, { type Request as Req, type Response as Res } from "express";

declare const locks: Locks;
const app = express();
const scope = () => "u1";
const webhook = { name: "shop", verify: () => true as const, key: () => "e1" };

app.post(
  "/",
  nodeHandler(idempotencyGuard(locks, { scope }, (_, req: Req, res: Res) => res.status(201).json(req.body))),
);
app.post(
  "/",
  nodeHandler(
    webhookGuard(locks, webhook, async (_, _delivery, _req: Req, res: Res) => void res.sendStatus(200)),
  ),
);
app.post(
  "/",
  nodeHandler<Req, Res>(idempotencyGuard(locks, { scope }, (_, _req, res) => res.sendStatus(200))),
);
nodeHandler(
  idempotencyGuard(locks, { scope }, (_, _req: IncomingMessage, res: ServerResponse) =>
    res.writeHead(204).end(),
  ),
);
nodeHandler((_, _req, res) => void res.end());

// @ts-expect-error: with no `res`, a handler must return a Response.
idempotencyGuard(locks, { scope }, () => {});
