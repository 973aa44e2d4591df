/** The operations of the HTTP API. */
import { createApp } from "edgelock/worker";
import type { Workloads } from "../serve.js";
import { API_STEPS, KEYS, requestFor } from "./api-steps.js";

const app = createApp();

export const API: Workloads = Object.fromEntries(
  Object.entries(API_STEPS).map(([name, stepsFor]) => [
    name,
    async ({ env, id }) => {
      let last = {};
      for (const step of stepsFor(id)) {
        const response = await app.fetch(requestFor(step, last), { ...env, ...KEYS });
        if (!response.ok) throw new Error(`${step[0]} answered ${await response.text()}`);
        last = { ...last, ...((await response.json()) as object) };
      }
    },
  ]),
);
