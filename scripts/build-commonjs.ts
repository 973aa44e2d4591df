/** The last step of `npm run build`: makes `dist/cjs`, for `require`, out of the ES modules in `dist`. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { posix, relative, sep } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

const OUT = "dist/cjs";
/** Jest cannot `require` these, so the build has its own CommonJS copy of each, under this licence. */
const ESM_ONLY: Record<string, string> = { devalue: "LICENSE", "uint8array-extras": "license" };
const NEVER_REQUIRED = /^src.cli\b|workerd\./;

const commonJs: BuildOptions = { bundle: true, format: "cjs", platform: "node", target: "node20" };

/** Keeps one output a module, so that the import paths share their code as they do in `dist`. */
const moduleByModule: Plugin = {
  name: "module-by-module",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path, resolveDir }) => {
      if (kind === "entry-point") return undefined;
      if (!(path in ESM_ONLY)) return { path, external: true };
      const root = relative(resolveDir, "dist").split(sep);
      return { path: `./${posix.join(...root, "vendor", path)}.js`, external: true };
    }),
};

const files = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter(
  (file) => !NEVER_REQUIRED.test(file),
);

await build({
  ...commonJs,
  entryPoints: files.filter((file) => file.endsWith(".js")).map((file) => `dist/${file}`),
  outbase: "dist",
  outdir: OUT,
  define: { "import.meta.url": "__filename" },
  plugins: [moduleByModule],
});

for (const [name, licence] of Object.entries(ESM_ONLY)) {
  const notice = readFileSync(`node_modules/${name}/${licence}`, "utf8");
  const banner = { js: `/*! ${name}\n\n${notice}*/` };
  await build({ ...commonJs, entryPoints: [name], outfile: `${OUT}/vendor/${name}.js`, banner });
}

for (const file of files) if (file.endsWith(".d.ts")) cpSync(`dist/${file}`, `${OUT}/${file}`);
writeFileSync(`${OUT}/package.json`, '{ "type": "commonjs", "sideEffects": false }\n');
