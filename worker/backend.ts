import { backendFromBindings } from "../src/cloudflare/bindings.js";
import type { Backend } from "../src/lock/backend.js";
import type { Env } from "./env.js";

const FREE_PLAN_SUBREQUESTS = 50;
const KEPT_FOR_METRICS = 4;

export const backendFor = (env: Env): Backend =>
  backendFromBindings(env, FREE_PLAN_SUBREQUESTS - KEPT_FOR_METRICS);
