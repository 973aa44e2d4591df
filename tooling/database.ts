import { embeddedRedis } from "../src/testing/index.js";
import { variable } from "../src/util/variables.js";

export interface ChosenDatabase {
  url: string;
  token: string;
  isEmbedded: boolean;
  close(): Promise<void>;
}

/** The database that the environment names, or else an embedded one. */
export async function chooseDatabase(): Promise<ChosenDatabase> {
  const url = variable(process.env, "UPSTASH_REDIS_REST_URL");
  const token = variable(process.env, "UPSTASH_REDIS_REST_TOKEN");
  if (url && token) return { url: url.replace(/\/+$/, ""), token, isEmbedded: false, close: async () => {} };
  if (url || token)
    throw new Error("Set both UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN, or neither.");
  return { ...(await embeddedRedis()), isEmbedded: true };
}
