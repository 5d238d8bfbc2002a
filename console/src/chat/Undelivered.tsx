// Why a message did not reach its customer, and sending it again.

import { call } from "../api/client";
import { Button } from "../ui/Button";
import { confirmThen } from "../ui/Dialog";
import { Notice } from "../ui/layout";
import { refresh } from "../ui/loading";
import { t } from "./messages";
import type { Chat, Message } from "./useThread";

export function Undelivered({ chat, message }: { chat: Chat; message: Message }) {
  const { delivery, delivery_error: error, position } = message;
  if (delivery !== "failed" && delivery !== "unknown") return null;
  const why = delivery === "unknown" ? "undelivered_unknown" : `undelivered_${error}`;

  async function retry() {
    const question = { title: t("retryQuestion"), text: t("resendWarning"), verb: t("sendAgain") };
    if (delivery === "unknown" && !(await confirmThen({ ...question, look: "primary" }))) return;
    document.activeElement?.closest("article")?.focus(); // The button is about to go.
    await call("POST", `chats/${chat.id}/messages/${position}/retry`).finally(refresh);
  }

  return (
    <Notice tone="bad">
      <p>{t(t.has(why) ? why : "undelivered")}</p>
      {!chat.via && error !== "no_plan" && <Button label={t("sendAgain")} onClick={retry} />}
    </Notice>
  );
}
