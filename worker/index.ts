import "../src/workerd.js";

export { HeartbeatObject } from "../src/cloudflare/index.js";
export { app as default } from "./app.js";
