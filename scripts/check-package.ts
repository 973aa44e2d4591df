/** `npm run check:package`: installs edgelock into new projects outside the checkout, and uses it there. */
import { checkCommandLine } from "./package/command-line.js";
import { checkFiles, checkWorkerIsApart } from "./package/contents.js";
import { checkGettingStarted } from "./package/getting-started.js";
import { checkLocking, checkServing } from "./package/node.js";
import { install, pack, projectWith, repository, run } from "./package/projects.js";
import { checkMountedWorker, checkReadmeWorker } from "./package/workers.js";

const tarball = pack();
console.log(run(".", "publint", "run", tarball, "--strict"));
console.log(run(".", "attw", tarball, "--profile", "esm-only", "--format", "table-flipped"));

// With only what the README says to install.
const project = projectWith("tarball", tarball, "@upstash/redis");
checkFiles(project);
checkWorkerIsApart(project);
checkServing(project);
await checkReadmeWorker(project);

// With the packages that some uses add.
install(project, "hono", "js-redis-server");
await checkMountedWorker(project);
checkLocking(project);
await checkCommandLine(project);
await checkGettingStarted(project);

checkLocking(projectWith("git", repository(), "@upstash/redis", "js-redis-server"));
