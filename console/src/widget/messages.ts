// The widget's own words: in the page's language, or else the browser's, or else English.

import en from "./messages.en";
import es from "./messages.es";

const CATALOGS = new Map(Object.entries({ en, es }));

// Pages also write "ES" and "es_MX".
const baseOf = (tag: string) => tag.trim().toLowerCase().split(/[-_]/)[0] ?? "";
const ofPage = document.currentScript?.closest("[lang]")?.getAttribute("lang") ?? "";

export const language =
  [ofPage, ...navigator.languages].map(baseOf).find((code) => CATALOGS.has(code)) ?? "en";

/** Of what the site and its customers write, which a screen reader must not voice as the widget's. */
export const siteLanguage = ofPage || language;

export function t(key: keyof typeof en, values: Record<string, string | number> = {}) {
  const message = (CATALOGS.get(language) ?? en)[key];
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");
}
