// Writing to a customer: the agent's draft, taking the chat over, and handing it back.

import { useRef, useState } from "preact/hooks";
import { post, remove } from "../api/client";
import { ApiProblem } from "../api/problem";
import type { Schemas } from "../api/types";
import { useDraft } from "../forms/drafts";
import { saveRecord } from "../forms/saveRecord";
import { Problem } from "../problems/Problem";
import { can, me } from "../shell/session";
import { Button } from "../ui/Button";
import { confirmThen } from "../ui/Dialog";
import { refresh } from "../ui/loading";
import { t } from "./messages";
import type { Chat, Message } from "./useThread";

interface Typed {
  text: string;
  /** The agent's draft that was showing when the person began. */
  over?: string;
  /** A request whose answer was lost. Until the text changes, any Send repeats it, so that it is done once. */
  unsure?: { body: Schemas["StaffPost"]; intent: string };
}

const wasRefused = (problem: unknown) =>
  problem instanceof ApiProblem && problem.status >= 400 && problem.status < 500;

export function ReplyBox({ chat, messages }: { chat: Chat; messages: Message[] }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const typed = useDraft<Typed | null>(`chats/${chat.id}/reply`, null);
  const [problem, setProblem] = useState<unknown>();
  const [isWorking, setWorking] = useState(false);
  const draft = messages.findLast(({ delivery }) => delivery === "draft");
  // The agent's draft never overwrites what a person has typed.
  const text = typed.value?.text ?? draft?.text ?? "";
  const isOwnText = Boolean(draft && typed.value && typed.value.over !== draft.id);
  const blocked =
    problem instanceof ApiProblem && problem.code === "address_blocked" && problem.body.params?.address;

  async function attempt(work: () => Promise<unknown>) {
    setProblem(undefined);
    setWorking(true);
    await work().catch(setProblem);
    await refresh();
    setWorking(false);
    input.current?.focus();
  }

  async function write(inPlaceOf?: Message) {
    if (!text.trim()) return input.current?.focus();
    const over = typed.value ? typed.value.over : draft?.id;
    const unsure = typed.value?.unsure ?? {
      body: { text: text.trim(), draft: inPlaceOf?.id },
      intent: crypto.randomUUID(),
    };
    typed.set({ text, over, unsure });
    await attempt(async () => {
      try {
        await post(`chats/${chat.id}/messages`, unsure.body, { intent: unsure.intent });
      } catch (failure) {
        if (wasRefused(failure)) typed.set((now) => now && { text: now.text, over: now.over });
        throw failure;
      }
      // What was typed while it was on its way stays.
      typed.set((now) => {
        const rest = now?.text.startsWith(text) ? now.text.slice(text.length) : now?.text;
        return rest?.trim() ? { text: rest } : null;
      });
    });
  }

  async function discard({ id }: Message) {
    const question = { title: t("discardQuestion"), text: t("discardWarning"), verb: t("discard") };
    if (!(await confirmThen(question))) return;
    await attempt(async () => {
      await remove(`chats/${chat.id}/drafts/${id}`);
      if (!isOwnText) typed.discard();
    });
  }

  async function takeNewDraft() {
    const question = { title: t("useDraftQuestion"), text: t("useDraftWarning"), verb: t("useDraft") };
    if (await confirmThen(question)) await attempt(async () => typed.discard());
  }

  function type(next: string) {
    const over = typed.value ? typed.value.over : draft?.id;
    typed.set(next === (draft?.text ?? "") ? null : { text: next, over });
  }

  const setAutoReply = (auto_reply: boolean) =>
    attempt(() => saveRecord(`chats/${chat.id}`, chat, { changed: { auto_reply } }));
  const unblock = () => attempt(() => remove(`blocked-addresses/${encodeURIComponent(String(blocked))}`));
  const standing = chat.auto_reply ? "agentAnswersChat" : "takenOver";

  return (
    <div class="composer">
      <Problem problem={problem}>
        {blocked && me().role === "owner" ? <Button label={t("unblock")} onClick={unblock} /> : undefined}
      </Problem>
      {typed.value?.unsure && !isWorking && <p class="hint">{t("safeToResend")}</p>}
      <div class="box">
        <textarea
          ref={input}
          rows={2}
          aria-label={t("reply")}
          placeholder={t("replyHint")}
          value={text}
          onInput={(event) => type(event.currentTarget.value)}
        />
        <div class="actions">
          <p class="hint grow" role="status">
            {t(!draft ? standing : isOwnText ? "newerDraft" : "agentsDraft")}
          </p>
          {(!draft || !chat.auto_reply) && can("change", "chats", chat) && (
            <Button
              label={t(chat.auto_reply ? "takeOver" : "handBack")}
              busy={isWorking}
              onClick={() => setAutoReply(!chat.auto_reply)}
            />
          )}
          {isOwnText && <Button label={t("useDraft")} look="plain" busy={isWorking} onClick={takeNewDraft} />}
          {draft && (
            <Button label={t("discardDraft")} look="plain" busy={isWorking} onClick={() => discard(draft)} />
          )}
          <Button
            label={t(chat.auto_reply ? "sendAndTakeOver" : "send")}
            look={draft ? undefined : "primary"}
            busy={isWorking}
            onClick={() => write()}
          />
          {draft && (
            <Button
              label={t(isOwnText ? "sendInstead" : "sendDraft")}
              look="primary"
              busy={isWorking}
              onClick={() => write(draft)}
            />
          )}
        </div>
      </div>
    </div>
  );
}
