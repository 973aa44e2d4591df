/** What a network can do to one request. Each fault gets `forward`, which delivers it to Redis. */
import { sleep } from "./helpers.js";

export const loseRequest = () => Promise.reject(new Error("request lost"));

export const loseReply = async (forward) => {
  await forward();
  throw new Error("reply lost");
};

export const hang = () => new Promise(() => {});

export const hangReply = (forward) => forward().then(hang);

export const deliverTwice = (forward) => forward().then(forward);

export const answer = (status, body) => async () => ({
  status,
  body: typeof body === "string" ? body : JSON.stringify(body),
});

export const unavailable = answer(503, "<html>Service Unavailable</html>");

export const delayReply = (ms) => async (forward) => sleep(ms, await forward());

/** Keeps the request back until `deliver()`. Meanwhile its sender sees `meanwhile`. */
export function holdBack(meanwhile = hang) {
  let capture;
  const captured = new Promise((resolve) => {
    capture = resolve;
  });
  const fault = (forward) => {
    capture(forward);
    return meanwhile(forward);
  };
  return Object.assign(fault, { captured, deliver: async () => (await captured)() });
}
