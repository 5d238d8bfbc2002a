// The widget's own words: in the page's language, or else the browser's, or else the plan's.

import en from "./messages.en";
import es from "./messages.es";

const CATALOGS = new Map(Object.entries({ en, es }));

// Pages also write "ES" and "es_MX".
const baseOf = (tag: string) => tag.trim().toLowerCase().split(/[-_]/)[0] ?? "";
const ofPage = document.currentScript?.closest("[lang]")?.getAttribute("lang") ?? "";

const known = [ofPage, ...navigator.languages].map(baseOf).find((code) => CATALOGS.has(code));
const theirs = ofPage || navigator.language;

export type Key = keyof typeof en;

export let language = known ?? "en";
/** False until the server has named the plan's language, where that is needed. */
export let isLanguageSettled = Boolean(known);

/** For the server, which takes the first that it speaks. So its notices match the widget's words. */
export const visitorLanguage = known && known !== baseOf(theirs) ? `${theirs}, ${known}` : theirs;

/** Of what the site and its customers write, which a screen reader must not voice as the widget's. */
export const siteLanguage = () => ofPage || language;

const wordings: (() => void)[] = [];

/** Runs now, and again if the language is settled later. */
export function worded(write: () => void) {
  write();
  if (!isLanguageSettled) wordings.push(write);
}

export function settleLanguage(code: string) {
  if (CATALOGS.has(code)) language = code;
  isLanguageSettled = true;
  for (const write of wordings.splice(0)) write();
}

export function t(key: Key, values: Record<string, string | number> = {}) {
  const message = (CATALOGS.get(language) ?? en)[key];
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");
}
