// The entry point under the `workerd` export condition. The first import hands over Workers' `waitUntil`.
import "../src/workerd.js";

export * from "./index.js";
