import "../src/workerd.js";

export { HeartbeatObject } from "../src/cloudflare/index.js";
export { app as default } from "../src/worker/app.js";
