/** Passes each request to the isolate that its path names, `/<bundle>/<any name>`, and starts it if it is new. */
interface Env {
  LOADER: { get(name: string, code: () => object): { getEntrypoint(): { fetch: typeof fetch } } };
  BUNDLES: Record<string, string>;
  VARIABLES: object;
}

export default {
  fetch(request: Request, { LOADER, BUNDLES, VARIABLES }: Env): Promise<Response> {
    const { pathname } = new URL(request.url);
    const isolate = LOADER.get(pathname, () => ({
      compatibilityDate: "2026-04-26",
      compatibilityFlags: ["nodejs_als"],
      mainModule: "worker.js",
      modules: { "worker.js": BUNDLES[pathname.split("/")[1] ?? ""] },
      env: VARIABLES,
    }));
    return isolate.getEntrypoint().fetch(request);
  },
};
