// All that the SDK takes from the Workers runtime. Its full types would clash with those of Node.js.
declare module "cloudflare:workers" {
  export function waitUntil(promise: Promise<unknown>): void;
}
