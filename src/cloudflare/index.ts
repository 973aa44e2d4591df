export { durableHeartbeat, type HeartbeatNamespace } from "./durable-heartbeat.js";
export { HeartbeatObject } from "./heartbeat-object.js";
