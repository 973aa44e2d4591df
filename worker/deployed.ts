/** The Worker that `npm run deploy` deploys. */
import { createApp } from "./workerd.js";

export default createApp();
export { HeartbeatObject } from "../src/cloudflare/index.js";
