/** `npm run generate`. With `--check`, it writes nothing and fails if a generated file is stale. */
import "./generate-console.js";
import "./generate-lua.js";
