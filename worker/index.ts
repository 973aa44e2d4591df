import { createApp } from "../src/worker/workerd.js";

export default createApp();
export { HeartbeatObject } from "../src/cloudflare/index.js";
