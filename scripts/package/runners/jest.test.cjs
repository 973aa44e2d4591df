const edgelock = require("edgelock");
const http = require("edgelock/http");
const testing = require("edgelock/testing");

require("./cases.cjs")({ test, expect, afterEach, mocks: jest, edgelock, http, testing });

const paths = Object.keys(require("edgelock/package.json").exports);

test.each(paths)("%s can be required", (path) => {
  expect(Object.keys(require(`edgelock${path.slice(1)}`))).not.toEqual([]);
});
