/** Lua that older builds of gopher-lua, which Upstash is likely to run, compile wrongly. */

const MISCOMPILED: [RegExp, string][] = [
  [/^(\w+) = .* and .* or \1$/, "assigns `c and y or x` to x. Use an `if`"],
  [
    /^(?!local |for )(?:[\w.[\]]+, )*?(?<![\w.])\w+, (?:[\w.[\]]+, )*\w+[.[][\w.[\]]*(?:, [\w.[\]]+)* = /,
    "assigns a local and a field at once. Use two lines",
  ],
];

/** `code` has one statement a line, with no indentation. */
export function assertPortable(script: string, code: string): void {
  for (const line of code.split("\n")) {
    const [, problem] = MISCOMPILED.find(([shape]) => shape.test(line)) ?? [];
    if (problem) throw new Error(`${script} ${problem}: ${line}`);
  }
}
