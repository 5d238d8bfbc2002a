// Numbers, dates and lists as people read them in the chosen language.

import { locale } from "./language";

export const formatNumber = (number: number, options?: Intl.NumberFormatOptions) =>
  number.toLocaleString(locale(), options);

export const formatDate = (
  at: string | Date,
  options: Intl.DateTimeFormatOptions = { dateStyle: "medium" },
) => new Date(at).toLocaleString(locale(), options);

export const formatRelative = (amount: number, unit: Intl.RelativeTimeFormatUnit) =>
  new Intl.RelativeTimeFormat(locale(), { numeric: "auto" }).format(amount, unit);

export const formatList = (items: string[]) => new Intl.ListFormat(locale()).format(items);

/** One turn often costs less than a cent, which must not read as free. */
export function formatMoney(usd: string | number) {
  const amount = Number(usd);
  const digits = amount && amount < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return formatNumber(amount, { style: "currency", currency: "USD", ...digits });
}

/** Any value of a document, as text. */
export const written = (value: unknown) =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value, null, 2);
