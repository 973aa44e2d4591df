/**
 * What a body means, as UTF-8 with lists whose members can be put in order without being moved. Parsed values would
 * take up to a hundred times a body's size in memory, and a tape takes at most three.
 *
 * A list is `OPEN`, a link to its first member, its members, and `CLOSE`. A member begins with a link to the next
 * one, or to that `CLOSE`. No marker is a byte that UTF-8 uses.
 */
export const OPEN = 0xf5;
export const CLOSE = 0xf6;
/** Parts the texts of one member, such as a name and its value. */
export const NEXT_TEXT = 0xf7;
/** A link has four bytes: five bits that are set, and then a position. */
export const LINK_BYTES = 4;
const MOST_POSITION = 2 ** 27 - 1;
const MOST_INSERTED = 8;
const USUAL_DEPTH = 16;

/** Compares the members whose texts begin at these positions. */
export type Order = (bytes: Uint8Array, a: number, b: number) => number;

export class Tape {
  bytes: Uint8Array;
  view: DataView;
  length = 0;
  /** Room for the lists that are open at one time, first for the writer and then for the reader. */
  stack = new Int32Array(USUAL_DEPTH);
  readonly #order: Order;
  #unsorted = 0;

  constructor(order: Order, capacity: number) {
    this.#order = order;
    this.bytes = new Uint8Array(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  /** For a writer that cannot know its capacity at the start. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const written = this.bytes.subarray(0, this.length);
    this.bytes = new Uint8Array(this.length * 2 + count);
    this.bytes.set(written);
    this.view = new DataView(this.bytes.buffer);
  }

  push(byte: number): void {
    this.bytes[this.length++] = byte;
  }

  append(bytes: Uint8Array): void {
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Gives the position by which the list is known. */
  openList(): number {
    this.push(OPEN);
    this.#link(this.length, 0);
    this.length += LINK_BYTES;
    return this.length - LINK_BYTES;
  }

  /** Until the list is closed, its links run from the last member back to the first. */
  beginMember(list: number): void {
    this.#link(this.length, this.linkAt(list));
    this.#link(list, this.length);
    this.length += LINK_BYTES;
  }

  /** Sorts the members. Those that compare alike keep their order. */
  closeList(list: number): void {
    if (this.length > MOST_POSITION) throw new RangeError("The tape is full.");
    this.#unsorted = this.linkAt(list);
    let count = 0;
    for (let member = this.#unsorted; member > 0; member = this.linkAt(member)) count++;
    this.#link(list, this.#sortNext(count, list));
    this.push(CLOSE);
  }

  linkAt(position: number): number {
    return this.view.getInt32(position) & MOST_POSITION;
  }

  #link(from: number, to: number): void {
    this.view.setInt32(from, to | ~MOST_POSITION);
  }

  /** A merge sort of the next `count` members, which gives the first. It borrows the list's own link as its head. */
  #sortNext(count: number, list: number): number {
    if (count <= MOST_INSERTED) return this.#insertNext(count, list);
    const end = this.length;
    let later = this.#sortNext(count >> 1, list);
    let earlier = this.#sortNext(count - (count >> 1), list);
    let last = list;
    while (earlier !== end && later !== end) {
      const isInOrder = this.#order(this.bytes, earlier + LINK_BYTES, later + LINK_BYTES) <= 0;
      const next = isInOrder ? earlier : later;
      this.#link(last, next);
      last = next;
      if (isInOrder) earlier = this.linkAt(next);
      else later = this.linkAt(next);
    }
    this.#link(last, earlier === end ? later : earlier);
    return this.linkAt(list);
  }

  /** The same by insertion, which is faster for the few members that most lists have. */
  #insertNext(count: number, list: number): number {
    const { bytes, length: end } = this;
    this.#link(list, end);
    for (let left = count; left > 0; left--) {
      const member = this.#unsorted;
      this.#unsorted = this.linkAt(member);
      let before = list;
      let after = this.linkAt(list);
      while (after !== end && this.#order(bytes, after + LINK_BYTES, member + LINK_BYTES) < 0) {
        before = after;
        after = this.linkAt(after);
      }
      this.#link(before, member);
      this.#link(member, after);
    }
    return this.linkAt(list);
  }
}
