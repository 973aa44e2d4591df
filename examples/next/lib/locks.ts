import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";

export const redis = Redis.fromEnv();
export const locks = createLocks({ redis });
