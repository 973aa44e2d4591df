// In a project of your own, `wrangler types` writes this.
declare namespace Cloudflare {
  interface Env {
    UPSTASH_REDIS_REST_URL: string;
    UPSTASH_REDIS_REST_TOKEN: string;
    WEBHOOK_SECRET: string;
    PRICING_URL: string;
    MODEL_URL: string;
    SHIPPING_URL: string;
    PAYMENTS_URL: string;
    MAIL_URL: string;
    OAUTH_TOKEN_URL: string;
    OAUTH_CLIENT_CREDENTIALS: string;
    DB: D1Database;
    HEARTBEAT: DurableObjectNamespace;
  }
}
