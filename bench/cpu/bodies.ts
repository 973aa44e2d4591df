import { customers } from "./calls/inputs.js";

const MOST_BYTES = 3.8 * 2 ** 20;
const JSON_TYPE = "application/json";

const file = (_: unknown, index: number): string =>
  `--cut\r\nContent-Disposition: form-data; name="f"; filename="${index}"\r\n\r\nx${index}\r\n`;

/** Each can be made at a share of its size. */
const BODIES: Record<string, [type: string, make: (share: number) => string]> = {
  "small JSON": [JSON_TYPE, () => JSON.stringify(customers(1))],
  "1 MB of JSON": [JSON_TYPE, (share) => JSON.stringify(customers(7800 * share))],
  "3.8 MiB form": [
    "application/x-www-form-urlencoded",
    (share) => "c&a&d&b&".repeat((MOST_BYTES * share) / 8),
  ],
  "3.8 MiB of deep JSON": [
    JSON_TYPE,
    (share) => `${'{"":'.repeat((MOST_BYTES * share) / 5)}0${"}".repeat((MOST_BYTES * share) / 5)}`,
  ],
  "100,000 files": [
    "multipart/form-data; boundary=cut",
    (share) => `${Array.from({ length: 100_000 * share }, file).join("")}--cut--\r\n`,
  ],
};

export function bodyNamed(name: string | undefined, share = 1): Blob | undefined {
  const [type, make] = BODIES[name ?? ""] ?? [];
  return make && new Blob([make(share)], { type });
}
