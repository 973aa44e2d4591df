import type { ReactNode } from "react";
import { pay } from "./actions";

export default function Checkout(): ReactNode {
  return (
    <form action={pay}>
      <label>
        Order <input name="order" defaultValue="7" required />
      </label>
      <button type="submit">Pay</button>
    </form>
  );
}
