export { createApp } from "./app.js";
export type { Env } from "./env.js";
