const bytesOf = (text: string) => new TextEncoder().encode(text);

/** Whether a header such as `sha256=<hex>` has the HMAC-SHA256 of this text. It compares in constant time. */
export async function isSigned(text: string, header: string | null, secret: string): Promise<boolean> {
  const pairs = header?.split("=")[1]?.match(/../g) ?? [];
  const signature = Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16));
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(secret), algorithm, false, ["verify"]);
  return crypto.subtle.verify("HMAC", key, signature, bytesOf(text));
}
