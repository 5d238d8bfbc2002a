// The language: the one that was chosen here before, or else the browser's.

import { store } from "../ui/store";

/** Each under its own name, so that a person can find theirs. */
export const LANGUAGES = { en: "English", es: "Español" };
export type Language = keyof typeof LANGUAGES;

const KEY = "toolroll.language";
const baseOf = (tag: string) => tag.split("-")[0] ?? "";
const isKnown = (code: string): code is Language => Object.hasOwn(LANGUAGES, code);

export const language = store<Language>(
  [localStorage.getItem(KEY) ?? "", ...navigator.languages].map(baseOf).find(isKnown) ?? "en",
);
document.documentElement.lang = language.value;

export function chooseLanguage(chosen: Language) {
  localStorage.setItem(KEY, chosen);
  document.documentElement.lang = chosen;
  language.set(chosen);
}

/** With the browser's region, since Mexico and Spain write numbers differently. */
export const locale = () =>
  navigator.languages.find((tag) => baseOf(tag) === language.value) ?? language.value;
