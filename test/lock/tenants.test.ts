import { expect, test } from "vitest";
import { clientFromEnv } from "../../src/redis/connection.js";
import { Clients } from "../../worker/connections.js";
import { range } from "../support/helpers.js";

const envOf = (tenant) => ({
  API_KEY: "key",
  UPSTASH_REDIS_REST_URL: "http://127.0.0.1:1",
  UPSTASH_REDIS_REST_TOKEN: `token-${tenant}`,
});

const clients = new Clients();

// Making a client sends nothing.
test.for([
  ["client", clientFromEnv],
  ["metrics", (env) => clients.metricsFor(env)],
])("among many tenants, a busy one keeps its %s and an idle one does not", ([, of]) => {
  const [busy, idle] = [of(envOf("busy")), of(envOf("idle"))];
  for (const tenant of range(150)) {
    of(envOf(tenant));
    of(envOf("busy"));
  }
  expect(of(envOf("busy"))).toBe(busy);
  expect(of(envOf("idle"))).not.toBe(idle);
});
