// What every screen that shows a knowledge base needs.

import { get } from "../api/client";
import type { Schemas } from "../api/types";
import { Badge } from "../ui/layout";
import { useLoad } from "../ui/loading";
import { t } from "./messages";
import "./knowledge.css";

export type Base = Schemas["Knowledge"];
export type BaseSummary = Schemas["KnowledgeSummary"];

export const POLL_MS = 1000;
const NAME_CHARS = 80;

export const isReading = ({ status }: BaseSummary) => status === "reading";
export const getBase = (id: string) => get<Base>(`knowledge/${id}`);

/** People type "help.example.com". What is still no address is for the server to refuse. */
export function withScheme(typed: unknown) {
  if (typeof typed !== "string") return null;
  if (/^[a-z][a-z\d+.-]*:\//i.test(typed)) return typed;
  const address = typed.replace(/^\/\//, "");
  const isOnThisMachine = /^(localhost|127\.0\.0\.1)([:/]|$)/i.test(address); // It has no certificate.
  return `${isOnThisMachine ? "http" : "https"}://${address}`;
}

/** Short enough for a name, with a mark where it was cut. */
export function shortened(text: string) {
  const letters = [...text];
  return letters.length > NAME_CHARS ? `${letters.slice(0, NAME_CHARS - 1).join("")}…` : text;
}

export const nameOfSite = (url: string) => shortened(url.replace(/^\w+:\/\/|\/$/g, "") || url);

/** A base from a list, followed for as long as it is being read. */
export function useFollowed(listed: BaseSummary) {
  const { data } = useLoad<BaseSummary>(
    async () => (isReading(listed) ? getBase(listed.id) : listed),
    [listed],
    (base) => isReading(base) && 2 * POLL_MS,
  );
  return data ?? listed;
}

function Status({ base }: { base: BaseSummary }) {
  if (isReading(base)) return <Badge tone="warn">{t("reading")}</Badge>;
  if (base.error) return <Badge tone="bad">{t("stopped")}</Badge>;
  return base.documents ? <Badge tone="good">{t("ready")}</Badge> : <Badge>{t("empty")}</Badge>;
}

export const Standing = ({ base }: { base: BaseSummary }) => (
  <>
    {base.failed_count > 0 && <Badge tone="bad">{t("failedCount", { count: base.failed_count })}</Badge>}
    <Status base={base} />
  </>
);

export const documentCount = (base: BaseSummary) => t("documentCount", { count: base.documents });
