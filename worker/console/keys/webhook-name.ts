/** A webhook's record is named `<endpoint>:<event id>`, with `%` and `:` in the endpoint encoded. */
export function splitWebhookName(listed: string): { name: string; key: string } | undefined {
  const [, endpoint, key] = /^([^:]+):(.+)$/s.exec(listed) ?? [];
  return endpoint && key ? { name: endpoint.replace(/%25|%3A/g, decodeURIComponent), key } : undefined;
}
