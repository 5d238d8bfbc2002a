// node api-types.mjs OPENAPI TARGET: the types of the API's documents. The console names routes as text.

import { readFile, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";

const [source, target] = process.argv.slice(2);
const document = JSON.parse(await readFile(source, "utf8"));
const types = astToString(await openapiTS({ ...document, paths: {} }));
await writeFile(
  target,
  `// Generated from the OpenAPI document by \`make console-types\`. Do not edit.\n\n${types}`,
);
