// What the docs' examples take for granted: a client, and the reader's own application.
declare const locks: import("edgelock").Locks;
declare const redis: import("@upstash/redis").Redis;
declare const env: Cloudflare.Env;
declare const process: { env: Record<string, string | undefined> };
declare const signal: AbortSignal;
declare const queue: Queue<{ ticket: string }>;
declare const message: Message<{ ticket: string }>;
declare const id: string;

declare function doWork(): Promise<void>;
declare function save(rows: unknown, options?: { signal: AbortSignal }): Promise<void>;
declare function loadProduct(id: string): Promise<{ price: number }>;
declare function userIdOf(request: Request): Promise<string | undefined>;
declare function createOrder(request: Request, env: Cloudflare.Env): Promise<Response>;
