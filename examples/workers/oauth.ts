/** Calls an API with an OAuth access token that all instances share, and only one refreshes. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";

const locks = createLocks({ env });

async function refresh(account: string) {
  const read = env.DB.prepare("SELECT refresh_token FROM accounts WHERE id = ?").bind(account);
  const old = await read.first<string>("refresh_token");
  if (!old) throw new Error(`Account ${account} is not connected.`);

  // This takes no `lease.signal`, because an abort could lose the only copy of the new refresh token.
  const response = await fetch(env.OAUTH_TOKEN_URL, {
    method: "POST",
    // The credentials are `client_id:client_secret` in base64.
    headers: { authorization: `Basic ${env.OAUTH_CLIENT_CREDENTIALS}` },
    body: new URLSearchParams({ grant_type: "refresh_token", refresh_token: old }),
  });
  if (!response.ok) throw new Error(`The refresh failed with status ${response.status}.`);
  const grant = await response.json<{ access_token: string; expires_in: number; refresh_token?: string }>();

  await env.DB.prepare("UPDATE accounts SET refresh_token = ? WHERE id = ? AND refresh_token = ?")
    .bind(grant.refresh_token ?? old, account, old)
    .run();
  return { id: crypto.randomUUID(), secret: grant.access_token, expiresIn: grant.expires_in };
}

/** The access token is cached in Redis, unencrypted, until a minute before it expires. */
const tokenOf = (account: string) =>
  locks.singleFlight(["token", account], () => refresh(account), {
    cacheFor: (token) => `${token.expiresIn - 60}s`,
  });

/**
 * Drops a refused token from the cache, once, and only if no newer one has replaced it. If every caller that got a
 * 401 invalidated the cache, a slow caller would throw away the token that a quick one had just fetched.
 */
async function discard(account: string, tokenId: string): Promise<void> {
  const drop = async () => {
    if ((await tokenOf(account)).id === tokenId) await locks.invalidate(["token", account]);
  };
  await locks.once(["token-refused", tokenId], drop, { wait: "10s" });
}

export async function fetchAs(account: string, url: string): Promise<Response> {
  const send = (secret: string) => fetch(url, { headers: { authorization: `Bearer ${secret}` } });
  const token = await tokenOf(account);
  const response = await send(token.secret);
  if (response.status !== 401) return response;

  await response.body?.cancel();
  await discard(account, token.id);
  return send((await tokenOf(account)).secret);
}
