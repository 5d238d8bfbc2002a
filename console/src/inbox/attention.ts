import { t as chatWords } from "../chat/messages";
import { t } from "./messages";

/** Why a chat needs a person, in the words that its messages use for the same reason or delivery. */
export function attentionInWords(code: string) {
  if (code === "escalated") return t("escalated");
  const key = code.startsWith("delivery_") ? code : `reason_${code}`;
  if (!chatWords.has(key)) return t("needsPerson");
  return chatWords(key).replace(/^./u, (first) => first.toUpperCase());
}
