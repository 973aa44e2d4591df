/** What to make of each tag that a script can answer with. Any other answer is a failure. */
export type Readers<T> = Readonly<Record<string, (reply: Reply) => T>>;

const unexpected = (): Error => new Error("The reply was not one that the script gives");

/** A script's answer: a tag, then one field a line, read in order. */
export class Reply {
  /** The local time just before the request that got this answer was sent. */
  readonly sentAt: number;
  readonly #fields: string[];
  #next = 0;

  private constructor(fields: string[], sentAt: number) {
    this.#fields = fields;
    this.sentAt = sentAt;
  }

  static read<T>(raw: unknown, sentAt: number, readers: Readers<T>): T {
    return new Reply(typeof raw === "string" ? raw.split("\n") : [], sentAt).readBy(readers);
  }

  readBy<T>(readers: Readers<T>): T {
    const tag = this.text();
    const reader = Object.hasOwn(readers, tag) && readers[tag];
    if (!reader) throw unexpected();
    return reader(this);
  }

  text(): string {
    const field = this.#fields[this.#next++];
    if (field === undefined) throw unexpected();
    return field;
  }

  integer(): number {
    const field = this.text();
    if (!/^-?\d+$/.test(field)) throw unexpected();
    return Number(field);
  }

  /** A count, and then another script's answer of so many fields. */
  nested(): Reply {
    const count = this.integer();
    if (count < 0 || this.#next + count > this.#fields.length) throw unexpected();
    this.#next += count;
    return new Reply(this.#fields.slice(this.#next - count, this.#next), this.sentAt);
  }

  /** All that is left, for a last field that may itself have line breaks. */
  remainder(): string {
    return this.rest(() => this.text()).join("\n");
  }

  /** Reads one item after another until no field is left. */
  rest<T>(readItem: () => T): T[] {
    const items: T[] = [];
    while (this.#next < this.#fields.length) items.push(readItem());
    return items;
  }
}
