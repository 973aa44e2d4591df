/** Several frameworks return a redirect by throwing it. Each is known by its shape, so none is imported. */

/** What it takes to answer the redirect as a response, and to throw it again in its framework's form. */
export interface Redirect {
  status: number;
  headers: [string, string][];
  /** Absent if the framework honours only an instance of its own class. */
  form?: { is: "next"; digest: string } | { is: "response"; options?: unknown } | { is: "exception" };
}

const isRedirectStatus = (status: unknown): status is number =>
  typeof status === "number" && status >= 300 && status < 400;

function fromResponse({ status, headers }: ResponseInit, form?: Redirect["form"]): Redirect | undefined {
  if (!isRedirectStatus(status)) return undefined;
  // A cookie is a credential, and the others describe a body that is not kept.
  const kept = [...new Headers(headers)].filter(
    ([name]) => !/^(set-cookie|content-(length|encoding))$/.test(name),
  );
  return { status, headers: kept, form };
}

/** A header takes only Latin-1, and the frameworks accept any text as a location. */
const to = (status: unknown, location: string): ResponseInit => ({
  status: status as number,
  headers: {
    location: location.replace(/[^ -~]+/gu, (text) => new URLSearchParams({ text }).toString().slice(5)),
  },
});

export function redirectIn(thrown: unknown): Redirect | undefined {
  const { digest, status, headers, url, options, location, getResponse, type, init } = Object(thrown);
  if (typeof digest === "string") {
    const [, target, code] = /^NEXT_REDIRECT;\w+;(.*);(\d+);$/s.exec(digest) ?? [];
    return target === undefined ? undefined : fromResponse(to(Number(code), target), { is: "next", digest });
  }
  // React Router and Remix throw a Response, and TanStack one that has `options`.
  if (typeof headers?.get === "function" && "bodyUsed" in Object(thrown)) {
    // One that has a `url` was fetched, and so is another server's.
    return url ? undefined : fromResponse({ status, headers }, { is: "response", options });
  }
  // Hono's HTTPException.
  if (typeof getResponse === "function" && isRedirectStatus(status)) {
    return fromResponse(getResponse.call(thrown), { is: "exception" });
  }
  // React Router's `data()`.
  if (type === "DataWithResponseInit") return fromResponse(init ?? {});
  // SvelteKit's Redirect.
  return typeof location === "string" && !(thrown instanceof Error)
    ? fromResponse(to(status, location))
    : undefined;
}

export function toThrowable({ status, headers, form }: Redirect): unknown {
  const getResponse = (): Response => new Response(null, { status, headers });
  if (form?.is === "next") return Object.assign(new Error("NEXT_REDIRECT"), { digest: form.digest });
  if (form?.is === "response")
    return Object.assign(getResponse(), form.options ? { options: form.options } : {});
  return Object.assign(new Error("Redirect"), { status, getResponse });
}
