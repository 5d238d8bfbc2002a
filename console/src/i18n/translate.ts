// Turns a feature's pair of catalogs, in ICU message syntax, into its `t`.

import { IntlMessageFormat } from "intl-messageformat";
import { type Language, language, locale } from "./language";

export type Values = Record<string, string | number | boolean | Date | null | undefined>;

export function messages<Key extends string>(catalogs: Record<Language, Record<Key, string>>) {
  const parsed = new Map<string, IntlMessageFormat>();

  function t(key: Key, values?: Values): string {
    const id = `${language.value}:${key}`;
    const message =
      parsed.get(id) ??
      new IntlMessageFormat(catalogs[language.value][key], locale(), undefined, { ignoreTag: true });
    parsed.set(id, message);
    return [message.format(values)].flat().join("");
  }

  /** For a key that comes from the server, which may know more codes than the console. */
  const has = (key: string): key is Key => Object.hasOwn(catalogs.en, key);
  return Object.assign(t, { has });
}
