import { sum } from "../../tooling/statistics.js";
import type { StoreRequest } from "./history.js";

/** Counters that clients read, add 1 to and write back. A read stamps the token, and a write needs that stamp. */
export class FencedStore {
  acknowledged = 0;
  refused = 0;
  readonly #checksTokens: boolean;
  readonly #rows = new Map<string, { value: number; fence: number }>();

  constructor(checksTokens: boolean) {
    this.#checksTokens = checksTokens;
  }

  get lostWrites(): number {
    return this.acknowledged - sum([...this.#rows.values()].map(({ value }) => value));
  }

  /** Gives nothing if the token is refused. */
  answer({ name, token, value }: StoreRequest): number | undefined {
    const row = this.#rows.get(name) ?? { value: 0, fence: 0 };
    const isStale = value === undefined ? token < row.fence : token !== row.fence;
    if (isStale && this.#checksTokens) {
      this.refused++;
      return undefined;
    }
    if (value !== undefined) this.acknowledged++;
    this.#rows.set(name, { value: value ?? row.value, fence: token });
    return value ?? row.value;
  }
}
