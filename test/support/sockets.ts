import { connect } from "node:net";

/** Sends a request, and returns a function that resets its connection. workerd ignores an orderly close. */
export function requestToReset(url, { method = "GET", headers = {}, body = "" } = {}) {
  const { host, hostname, port, pathname, search } = new URL(url);
  const lines = Object.entries({ host, "content-length": Buffer.byteLength(body), ...headers });
  const socket = connect(Number(port), hostname);
  socket.write(
    `${method} ${pathname}${search} HTTP/1.1\r\n${lines.map((line) => `${line.join(": ")}\r\n`).join("")}\r\n${body}`,
  );
  const answered = new Promise((resolve) => socket.once("readable", resolve));
  return Object.assign(() => socket.resetAndDestroy(), { answered });
}
