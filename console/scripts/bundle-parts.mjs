// node bundle-parts.mjs TARGET: the script that the tests of the shared parts load in place of the console's.

import { build } from "esbuild";

await build({
  entryPoints: ["tests/parts.tsx"],
  outfile: process.argv[2],
  bundle: true,
  format: "esm",
  loader: { ".css": "empty" },
  logLevel: "error",
});
