// Writes the console's page, its two hashed files and the widget into the Python package.

import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

const OUT = "../shared/toolroll/console";
const common = { bundle: true, minify: true, write: false, outdir: OUT, logLevel: "warning" };

const builds = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/main.tsx"],
    entryNames: "console-[hash]",
    format: "esm",
    target: "es2022",
  }),
  build({
    ...common,
    entryPoints: { widget: "src/widget/main.ts" },
    format: "iife",
    target: "es2020",
    loader: { ".css": "text" },
  }),
]);
const files = new Map(
  builds.flatMap((each) => each.outputFiles).map(({ path, text }) => [basename(path), text]),
);
const hashed = (suffix) =>
  [...files.keys()].find((name) => name.startsWith("console-") && name.endsWith(suffix));
const page = await readFile("src/index.html", "utf8");
files.set("index.html", page.replace("{script}", hashed(".js")).replace("{styles}", hashed(".css")));

// A server may be reading these, and another test process writing them, so each appears whole.
await mkdir(OUT, { recursive: true });
for (const [name, text] of files) {
  const unfinished = `${OUT}/.${process.pid}`;
  await writeFile(unfinished, text);
  await rename(unfinished, `${OUT}/${name}`);
}
for (const name of await readdir(OUT)) {
  if (!files.has(name) && !name.startsWith(".")) await rm(`${OUT}/${name}`, { force: true });
}
