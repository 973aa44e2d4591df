import { createLocks } from "edgelock";
import { API } from "../calls/api.js";
import { workerFor } from "../serve.js";

export default workerFor(API, createLocks);
