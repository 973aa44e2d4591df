import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { redis } from "./locks";

/** Stands in for your authentication library. It sends a signed-out visitor to the login page. */
export async function requireUser(): Promise<string> {
  const session = (await cookies()).get("session")?.value;
  const user = session && (await redis.get<string>(`session:${session}`));
  return user || redirect("/login");
}
