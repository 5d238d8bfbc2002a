// node check-messages.mjs FOLDER: the catalogs agree, each use fills its placeholders, and no text bypasses them.

import { globSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { IntlMessageFormat } from "intl-messageformat";
import ts from "typescript";

const READ_BY_PEOPLE = /^(alt|aria-label|blank|hint|label|placeholder|search|text|title|verb)$/;
const WORD = /\p{L}{2}/u;
const root = resolve(process.argv[2]);
const faults = [];
const isWidgets = (file) => basename(dirname(file)) === "widget";

const namesIn = (parts) =>
  parts.flatMap((part) => [
    ...(part.type && part.value ? [part.value] : []), // Type 0 is plain text.
    ...Object.values(part.options ?? {}).flatMap((option) => namesIn(option.value)),
    ...namesIn(part.children ?? []),
  ]);

async function placeholdersIn(file) {
  const found = new Map();
  for (const [key, message] of Object.entries((await import(pathToFileURL(file))).default)) {
    try {
      const parts = new IntlMessageFormat(message, "en", undefined, { ignoreTag: true }).getAst();
      if (isWidgets(file) && parts.some((part) => part.type > 1))
        faults.push(`${file}: ${key} may have only plain placeholders.`);
      found.set(key, [...new Set(namesIn(parts))].sort());
    } catch (error) {
      faults.push(`${file}: ${key} cannot be parsed (${error.message}).`);
    }
  }
  return found;
}

const catalogs = new Map();
for (const name of globSync("**/messages.en.ts", { cwd: root })) {
  const folder = dirname(resolve(root, name));
  const [english, spanish] = await Promise.all(
    ["en", "es"].map((each) => placeholdersIn(`${folder}/messages.${each}.ts`)),
  );
  catalogs.set(resolve(folder, "messages"), english);
  for (const key of new Set([...english.keys(), ...spanish.keys()])) {
    if (!english.has(key) || !spanish.has(key)) faults.push(`${folder}: ${key} is in one language only.`);
    else if (`${english.get(key)}` !== `${spanish.get(key)}`)
      faults.push(`${folder}: ${key} has differing placeholders.`);
  }
}

/** The fixed texts that an expression can give. */
function literalsOf(node) {
  if (!node) return [];
  if (ts.isStringLiteralLike(node) || ts.isJsxText(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [node.head.text, ...node.templateSpans.map((span) => span.literal.text)];
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node)) return literalsOf(node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(literalsOf);
  if (ts.isBinaryExpression(node) && /^(&&|\|\||\?\?|\+)$/.test(node.operatorToken.getText())) {
    return [node.left, node.right].flatMap(literalsOf);
  }
  return [];
}

function shownBy(node) {
  if (ts.isJsxElement(node) || ts.isJsxFragment(node)) return node.children.flatMap(literalsOf);
  const isNamed = ts.isJsxAttribute(node) || ts.isPropertyAssignment(node);
  return isNamed && READ_BY_PEOPLE.test(node.name.text ?? "") ? literalsOf(node.initializer) : [];
}

/** The widget builds its nodes without JSX, so there any text that reads like a phrase counts as shown. */
function phrasesOf(node) {
  if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return [];
  const { parent } = node;
  const isForDevelopers = /^(Error|console\.\w+)$/.test(parent.expression?.getText() ?? "");
  const isCompared = /^[!=]==$/.test(parent.operatorToken?.getText() ?? "");
  if (isForDevelopers || isCompared || parent.name === node) return [];
  return literalsOf(node).filter((text) => /^\P{L}*\p{Lu}\p{Ll}/u.test(text));
}

function unfilledBy(node, imported) {
  if (!ts.isCallExpression(node)) return [];
  const [key, values] = node.arguments;
  const catalog = imported.get(node.expression.getText());
  if (!catalog || (values && !values.properties?.every((each) => each.name))) return [];
  const given = values?.properties.map((each) => each.name.getText()) ?? [];
  return literalsOf(key)
    .flatMap((each) => catalog.get(each) ?? [])
    .filter((name) => !given.includes(name));
}

for (const name of globSync("**/*.{ts,tsx}", {
  cwd: root,
  exclude: ["**/messages.*", "**/*.d.ts"],
})) {
  const file = resolve(root, name);
  const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  const imported = new Map();
  for (const { moduleSpecifier, importClause } of source.statements.filter(ts.isImportDeclaration)) {
    const catalog = catalogs.get(resolve(dirname(file), moduleSpecifier.text));
    for (const each of importClause?.namedBindings?.elements ?? []) imported.set(each.name.text, catalog);
  }
  const visit = (node) => {
    const at = () => `${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    for (const text of new Set([...shownBy(node), ...(isWidgets(file) ? phrasesOf(node) : [])]))
      if (WORD.test(text)) faults.push(`${at()}: "${text.trim()}" belongs in a catalog.`);
    for (const missing of unfilledBy(node, imported)) faults.push(`${at()}: {${missing}} is given no value.`);
    ts.forEachChild(node, visit);
  };
  visit(source);
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
