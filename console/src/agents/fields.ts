import { type Field, modelsOf } from "../forms/fields";
import { t } from "./messages";

/** The fields of an agent's Edit form. Its tools are edited on its page. */
export const agentFields = (): Field[] => [
  { name: "name", label: t("name"), half: true },
  { name: "model", label: t("model"), kind: "choice", options: modelsOf("text", "speech"), half: true },
  {
    name: "instructions",
    label: t("instructions"),
    kind: "text",
    rows: 6,
    example: t("instructionsExample"),
  },
  { name: "description", label: t("description"), more: true, hint: t("descriptionHint") },
  { name: "suggestions", label: t("suggestions"), kind: "lines", more: true, hint: t("suggestionsHint") },
  { name: "guide", label: t("guide"), kind: "text", more: true, hint: t("guideHint") },
];
