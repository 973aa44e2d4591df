/** An environment variable or binding as text, or "" if there is none. */
export function variable(source: object | undefined, name: string): string {
  const value: unknown = Object(source)[name];
  // The Upstash console offers its variables in quotes, and some tools keep them.
  return typeof value === "string" ? value.trim().replace(/^(["'])(.*)\1$/, "$2") : "";
}
