// The form for trying an entry: a field for each argument that a model would fill, and for a sample customer.

import { ApiProblem, type Fault } from "../../api/problem";
import { type Field, fromInput, type Option, recordsOf, typedJson, type Values } from "../../forms/fields";
import type { Http } from "../toolTypes";
import { t } from "./messages";

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  $ref?: string;
}

/** With more than these, the optional ones are folded away. */
const ARGUMENTS_IN_SIGHT = 6;
const SCALARS = ["string", "number", "integer", "boolean"];

function typesOf(schema: Schema): string[] {
  const alternatives = schema.anyOf ?? schema.oneOf;
  const unstated =
    schema.properties || schema.$ref || schema.allOf ? "object" : schema.items ? "array" : "string";
  return [schema.type ?? alternatives?.flatMap(typesOf) ?? unstated].flat().filter((type) => type !== "null");
}
const isScalar = (schema: Schema) => typesOf(schema).every((type) => SCALARS.includes(type));
const isList = (schema: Schema) =>
  typesOf(schema).join() === "array" && isScalar(schema.items ?? { type: "object" });

/** What does not fit stays text, for the server to refuse. */
function scalarOf(text: string, schema: Schema, field: string) {
  if (typesOf(schema).includes("string")) return text;
  if (/^(true|false|-?[1-9]\d*)$/.test(text)) return typedJson(text, field);
  return fromInput({ name: field, label: "", kind: "number" }, text);
}

function controlOf(schema: Schema, field: string): [Partial<Field>, read: (input: never) => unknown] {
  const choices = schema.enum ?? (typesOf(schema).join() === "boolean" ? [true, false] : null);
  const fromJson = (text: string) => typedJson(text, field);
  if (choices) {
    const wordFor = (each: unknown) =>
      typeof each === "boolean"
        ? t(each ? "yes" : "no")
        : typeof each === "string"
          ? each
          : JSON.stringify(each);
    const options = choices.map((each): Option => [JSON.stringify(each), wordFor(each)]);
    return [{ kind: "choice", blank: t("notGiven"), options }, fromJson];
  }
  if (isScalar(schema)) return [{}, (text: string) => scalarOf(text, schema, field)];
  if (isList(schema))
    return [
      { kind: "lines", rows: 2, hint: t("oneALine") },
      (lines: string[]) => lines.map((line) => scalarOf(line, schema.items ?? {}, field)),
    ];
  return [{ kind: "code", hint: t("asJson"), example: JSON.stringify(outlineOf(schema)) }, fromJson];
}

/** The shape of a nested value, with what it requires. */
function outlineOf(schema: Schema): unknown {
  const { properties = {}, required = Object.keys(properties).slice(0, 3) } = schema;
  const [type = ""] = typesOf(schema);
  if (schema.enum) return schema.enum[0];
  if (type === "array") return schema.items ? [outlineOf(schema.items)] : [];
  if (type === "object")
    return Object.fromEntries(required.map((name) => [name, outlineOf(properties[name] ?? {})]));
  return type === "string" ? "…" : type === "boolean" ? true : 0;
}

function argumentsOf(entry: Http) {
  const schema = (entry.parameters ?? {}) as Schema;
  const slots = [...entry.url.matchAll(/\{([^{}]+)\}/g)].map(([, name = ""]) => name);
  const required = new Set([...slots, ...(schema.required ?? [])]);
  const owners = { ...entry.fixed, ...entry.bind };
  const names = [...new Set([...required, ...Object.keys(schema.properties ?? {})])].filter(
    (name) => !Object.hasOwn(owners, name),
  );
  return names.map((name) => {
    const own = schema.properties?.[name] || {};
    // A form reads a dot or a bracket in a name as a path.
    const key = `argument:${encodeURIComponent(name).replaceAll(".", "%2E")}`;
    const [control, read] = controlOf(own, key);
    const isRequired = required.has(name);
    const field: Field = {
      ...control,
      name: key,
      label: name,
      hint: [isRequired && t("required"), control.hint, own.description].filter(Boolean).join(" "),
      more: !isRequired && required.size > 0 && names.length > ARGUMENTS_IN_SIGHT,
    };
    return { name, field, read, isRequired };
  });
}

/** An invented customer has no id that the other system would know. */
function customerFields({ bind }: Http): Field[] {
  const needed = Object.values(bind ?? {});
  if (needed.includes("contact.id"))
    return [
      {
        name: "contact",
        label: t("contact"),
        kind: "choice",
        blank: t("notGiven"),
        options: recordsOf("contacts"),
        hint: t("customerHint"),
      },
    ];
  return (["email", "phone", "name"] as const)
    .filter((name) => needed.includes(`contact.${name}`))
    .map((name) => ({ name, label: t(`customer_${name}`), hint: t("customerHint") }));
}

export function sampleForm(entry: Http) {
  const [customer, declared] = [customerFields(entry), argumentsOf(entry)];
  const others: Field[] = entry.parameters?.additionalProperties
    ? [
        {
          name: "others",
          label: t("otherArguments"),
          kind: "code",
          hint: t("asJson"),
          example: '{"name": "…"}',
        },
      ]
    : [];

  function requestOf(values: Values) {
    const needed = [...customer, ...declared.flatMap(({ field, isRequired }) => (isRequired ? field : []))];
    const errors = needed
      .filter(({ name }) => values[name] === null)
      .map(({ name }) => ({ code: "required", field: name }));
    if (errors.length) throw new ApiProblem({ errors });
    const more = values.others ? typedJson(String(values.others), "others") : {};
    if (Object.getPrototypeOf(more ?? 0) !== Object.prototype)
      throw new ApiProblem({ code: "invalid", field: "others" });
    const given = declared
      .filter(({ field }) => values[field.name] !== null)
      .map(({ name, field, read }) => [name, read(values[field.name] as never)]);
    const sender = Object.fromEntries(customer.map(({ name }) => [name, values[name]]));
    return {
      tool: entry,
      arguments: { ...(more as Values), ...Object.fromEntries(given) },
      contact: customer.length ? (sender.contact ?? sender) : undefined,
    };
  }

  /** Puts a refusal at the field that it is about. */
  function placed(fault: Fault): Fault {
    if (fault.field?.startsWith("contact")) return { ...fault, field: fault.field.replace("contact.", "") };
    if (fault.code !== "bad_arguments") return fault;
    const { argument, within, why } = (fault.params ?? {}) as Record<string, string | undefined>;
    const blamed = declared.find(({ name }) => name === argument);
    const detail =
      blamed && within ? `${blamed.name}${within}: ${why}` : blamed || !argument ? why : undefined;
    return { code: "invalid", field: blamed?.field.name, detail: detail ?? fault.detail };
  }

  return { fields: [...customer, ...declared.map(({ field }) => field), ...others], requestOf, placed };
}
