/** `npm run check:package`: installs edgelock into new projects outside the checkout, and uses it there. */
import { join } from "node:path";
import { checkCommandLine } from "./package/command-line.js";
import { checkFiles, checkWorkerIsApart } from "./package/contents.js";
import { checkGettingStarted } from "./package/getting-started.js";
import { checkEveryImport, checkLocking, checkServing } from "./package/node.js";
import { checkOldClients, OLD_CLIENTS } from "./package/old-clients.js";
import { checkOptionTypes } from "./package/option-types.js";
import { pack, projectWith, repository, run } from "./package/projects.js";
import { checkTestRunners, installAsTold } from "./package/test-runners.js";
import { checkMountedWorker, checkReadmeWorker } from "./package/workers.js";
import { checkWorkersPool, WORKERS_POOL } from "./package/workers-pool.js";

const tarball = pack();
console.log(run(".", "publint", "run", tarball, "--strict"));
console.log(run(".", "attw", tarball, "--format", "table-flipped"));

// With only what the README says to install, and a package of the application's own.
const project = projectWith("tarball", tarball, "@upstash/redis", "ioredis@6");
checkFiles(project);
checkWorkerIsApart(project);
checkServing(project);
await checkReadmeWorker(project);

// With the packages that some uses add.
installAsTold(project, "hono", "@opentelemetry/api", WORKERS_POOL);
await checkMountedWorker(project);
checkLocking(project);
checkEveryImport(project);
checkTestRunners(project);
checkWorkersPool(project);
await checkCommandLine(project);
await checkGettingStarted(project);

const fromGit = projectWith("git", repository(), "js-redis-server", ...OLD_CLIENTS);
checkLocking(fromGit);
checkOldClients(fromGit);
checkOptionTypes(join(project, "node_modules/edgelock"));
