/** A script's `-- ARGS` header is the one declaration of its arguments, for both Lua and TypeScript. */

const TYPES = {
  text: { typescript: "string", lua: (at: number) => `ARGV[${at}]` },
  number: { typescript: "number", lua: (at: number) => `tonumber(ARGV[${at}])` },
  flag: { typescript: "boolean", lua: (at: number) => `ARGV[${at}]=="1"` },
  // It travels as its length and then its items, so it must come last.
  list: {
    typescript: "readonly string[]",
    lua: (at: number) =>
      `(function() local t={} for i=1,tonumber(ARGV[${at}]) do t[i]=ARGV[${at}+i] end return t end)()`,
  },
};

export interface Argument {
  name: string;
  type: keyof typeof TYPES;
}

export const camelCase = (name: string): string =>
  name.replace(/[-_](.)/g, (_, letter) => letter.toUpperCase());

export function declaredIn(source: string): Argument[] {
  const [header = ""] = /^-- ARGS .*\n(?:-- {10}.*\n)*/m.exec(source) ?? [];
  return header
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [, name = "", type = ""] = /^-- (?:ARGS)? +(\w+): (\w+)/.exec(line) ?? [];
      if (Object.hasOwn(TYPES, type)) return { name, type } as Argument;
      throw new Error(`"${line}" must be "<name>: <type>", with a type of ${Object.keys(TYPES).join(", ")}.`);
    });
}

/** Throws unless `code` reads exactly the declared arguments. */
export function assertAgree(script: string, declared: Argument[], code: string): void {
  const names = declared.map(({ name }) => name);
  const read = [...code.matchAll(/\bARGS\.(\w+)/g)].map(([, name = ""]) => name);
  const problems = [
    ...read.filter((name) => !names.includes(name)).map((name) => `reads ${name} without declaring it`),
    ...names.filter((name) => !read.includes(name)).map((name) => `declares ${name} without reading it`),
    ...names.filter((name, at) => names.indexOf(name) < at).map((name) => `declares ${name} twice`),
    ...(declared.slice(0, -1).some(({ type }) => type === "list") ? ["has a list that is not last"] : []),
  ];
  if (problems.length > 0) throw new Error(`${script} ${problems.join(", and ")}.`);
}

export const luaDefinition = ({ type }: Argument, index: number): string => TYPES[type].lua(index + 1);

export function typescriptType(declared: Argument[]): string {
  const fields = declared.map(({ name, type }) => `${camelCase(name)}: ${TYPES[type].typescript}`);
  return fields.length > 0 ? `{ ${fields.join("; ")} }` : "Record<string, never>";
}
