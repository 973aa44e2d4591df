declare namespace Cloudflare {
  interface Env {
    PAYMENTS_URL: string;
    MAIL_URL: string;
  }
}
