// What the shell and the sign-in page share.

import { chooseLanguage, LANGUAGES, type Language, language } from "../i18n/language";
import { Tile } from "../ui/layout";
import { t } from "./messages";

export const Brand = () => (
  <div class="brand">
    <Tile icon="logo" />
    {t("product")}
  </div>
);

export const LanguageChoice = () => (
  <select
    class="language"
    aria-label={t("language")}
    value={language.value}
    onChange={(event) => chooseLanguage(event.currentTarget.value as Language)}
  >
    {Object.entries(LANGUAGES).map(([code, name]) => (
      <option key={code} value={code} lang={code}>
        {name}
      </option>
    ))}
  </select>
);
