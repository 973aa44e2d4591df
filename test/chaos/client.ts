/** A client process: several lanes that each run one workload after another, until the process is killed. */
import { seededRandom } from "../harness/statistics.js";
import { type ClientOrder, trueTime } from "./history.js";
import { runWorkload } from "./workloads.js";

const LANES = 10;
const order: ClientOrder = JSON.parse(process.argv[2] ?? "");

if (order.clock === "frozen") {
  const [date, elapsed] = [Date.now(), performance.now()];
  Date.now = () => date;
  performance.now = () => elapsed;
} else if (order.clock !== "true") {
  // A minute off, and drifting by half of what the library allows for.
  const sign = order.clock === "ahead" ? 1 : -1;
  const { now } = Date;
  Date.now = () => now() + sign * 60_000;
  performance.now = () => trueTime() * (1 + sign * 0.005) + sign * 60_000;
}

process.on("disconnect", () => process.exit());

await Promise.all(
  Array.from({ length: LANES }, async (_, lane) => {
    const random = seededRandom(order.seed * LANES + lane);
    while (process.connected) await runWorkload(order, random);
  }),
);
