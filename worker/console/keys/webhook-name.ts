/** The list shows a webhook's claim as `<endpoint>:<event id>`, with `%` and `:` in the endpoint encoded. */
export const decodeEndpoint = (text: string): string => text.replace(/%25|%3A/g, decodeURIComponent);

export function splitWebhookName(listed: string): { name: string; key: string } | undefined {
  const [, endpoint, key] = /^([^:]+):(.+)$/s.exec(listed) ?? [];
  return endpoint && key ? { name: decodeEndpoint(endpoint), key } : undefined;
}
