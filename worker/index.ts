import "../src/workerd.js";
import { createApp } from "../src/worker/index.js";

export { HeartbeatObject } from "../src/cloudflare/index.js";
export default createApp();
