/** `null` is an absent field, since Python sends it for `None`. A field that takes any value keeps its `null`. */
import type { z } from "@hono/zod-openapi";

/** The same object, whose optional fields also take `null`, and then are absent. */
export function nullAsAbsent<Body extends z.ZodObject>(body: Body, except: readonly string[] = []): Body {
  const optional = Object.entries<z.ZodType>(body.shape).filter(
    ([name, field]) =>
      field.safeParse(undefined).success && !field.safeParse(null).success && !except.includes(name),
  );
  const widened = body.extend(Object.fromEntries(optional.map(([name, field]) => [name, field.nullable()])));
  return widened.overwrite((fields) => {
    for (const [name] of optional) if (fields[name] === null) delete fields[name];
    return fields;
  }) as Body;
}
