import type { ReactNode } from "react";

export default async function Receipt({ params }: PageProps<"/orders/[id]">): Promise<ReactNode> {
  return <p>Thank you for order {(await params).id}.</p>;
}
