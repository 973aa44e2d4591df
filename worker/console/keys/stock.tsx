import type { VNode } from "preact";
import type { Replies } from "../api.js";
import { numberText } from "../format.js";
import { Fact } from "../parts/facts.js";
import { UserText } from "../parts/user-text.js";

const LEVELS = { Stock: "stock", Available: "available", Reserved: "reserved", Sold: "sold" } as const;

export function Stock({ name, levels }: { name: string; levels: Replies["inventory/inspect"] }): VNode {
  return (
    <div class="stack finding">
      <div class="title">
        <h3 class="name">
          <UserText text={name} />
        </h3>
        <span class="tag">inventory</span>
      </div>
      {levels.stock === undefined ? (
        <p>
          <strong>No record.</strong> Nothing has been reserved under this name.
        </p>
      ) : (
        <dl class="facts">
          {Object.entries(LEVELS).map(([title, level]) => (
            <Fact key={title} title={title} text={numberText(levels[level] ?? 0)} />
          ))}
        </dl>
      )}
    </div>
  );
}
