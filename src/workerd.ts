// The entry point under the `workerd` export condition.
import { waitUntil } from "cloudflare:workers";
import { useWorkersWaitUntil } from "./core/platform.js";

useWorkersWaitUntil(waitUntil);

export * from "./index.js";
