import { customers } from "./calls/inputs.js";

/** Just under the size at which `idempotencyGuard` stops parsing. */
const MOST_BYTES = 250 * 1024;
const JSON_TYPE = "application/json";

const file = (_: unknown, index: number): string =>
  `--cut\r\nContent-Disposition: form-data; name="f"; filename="${index}"\r\n\r\nx${index}\r\n`;

/** Each can be made at a share of its size. */
const BODIES: Record<string, [type: string, make: (share: number) => string]> = {
  "small JSON": [JSON_TYPE, () => JSON.stringify(customers(1))],
  "1 MB of JSON": [JSON_TYPE, (share) => JSON.stringify(customers(7800 * share))],
  "250 KiB form": [
    "application/x-www-form-urlencoded",
    (share) => "c&a&d&b&".repeat((MOST_BYTES * share) / 8),
  ],
  "250 KiB of deep JSON": [
    JSON_TYPE,
    (share) => `${'{"":'.repeat((MOST_BYTES * share) / 5)}0${"}".repeat((MOST_BYTES * share) / 5)}`,
  ],
  "24 MiB upload": [
    "multipart/form-data; boundary=cut",
    (share) => `${file(undefined, 0)}${"x".repeat(24 * 2 ** 20 * share)}\r\n--cut--\r\n`,
  ],
  "2,000 files": [
    "multipart/form-data; boundary=cut",
    (share) => `${Array.from({ length: 2000 * share }, file).join("")}--cut--\r\n`,
  ],
};

export function bodyNamed(name: string | undefined, share = 1): Blob | undefined {
  const [type, make] = BODIES[name ?? ""] ?? [];
  return make && new Blob([make(share)], { type });
}
