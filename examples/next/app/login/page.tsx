import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { redis } from "../../lib/locks";

async function signIn(): Promise<void> {
  "use server";
  const session = crypto.randomUUID();
  await redis.set(`session:${session}`, `guest-${crypto.randomUUID()}`, { ex: 3600 });
  (await cookies()).set("session", session, { httpOnly: true, sameSite: "lax" });
  redirect("/");
}

export default function Login(): ReactNode {
  return (
    <form action={signIn}>
      <button type="submit">Continue as a guest</button>
    </form>
  );
}
