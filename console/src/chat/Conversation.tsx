// A customer's chat, with all that staff do in it. It fills the height of what it is put in.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiProblem } from "../api/problem";
import type { Schemas } from "../api/types";
import type { Directory } from "../inbox/directory";
import { Empty } from "../ui/layout";
import { refresh } from "../ui/loading";
import { ChatActions, changeChat } from "./ChatActions";
import { t } from "./messages";
import { StaffComposer } from "./StaffComposer";
import { Transcript } from "./Transcript";
import type { Thread, ThreadLoad } from "./useThread";
import "./chat.css";
import "./customer.css";

interface Props extends Thread {
  thread: ThreadLoad;
  directory: Directory;
  /** It must read the page again. */
  onClosed?(entry: Schemas["InboxEntry"]): unknown;
  /** The heading. */
  children: ComponentChildren;
}

export function Conversation({ thread, entry, messages, directory, onClosed = refresh, children }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<unknown>();
  const [isWorking, setWorking] = useState(false);
  const locked = useRef(false);
  const replied = useRef(0);
  const seen = () => Math.max(messages.at(-1)?.position ?? 0, replied.current);

  useLayoutEffect(() => {
    if (problem instanceof ApiProblem && problem.code === "newer_messages")
      root.current?.querySelector(".scroller")?.scrollTo(0, 0); // It scrolls from the end.
  }, [problem]);

  /** One at a time. A refusal shows once the chat has been read again, and so beside its cause. */
  async function attempt(work: () => Promise<unknown>, after: () => unknown = refresh) {
    if (locked.current) return;
    locked.current = true;
    setProblem(undefined);
    setWorking(true);
    try {
      await work();
      await after();
    } catch (failure) {
      await refresh();
      setProblem(failure);
    }
    locked.current = false;
    setWorking(false);
  }

  const close = (first?: () => Promise<unknown>) =>
    attempt(
      async () => {
        await first?.();
        if (entry) await changeChat(entry.id, { status: "closed" }, seen());
      },
      () => entry && onClosed(entry),
    );

  function onReplied({ position }: { position: number }) {
    replied.current = position;
  }

  return (
    <div class="chat" ref={root}>
      <div>
        {children}
        {entry && (
          <ChatActions entry={entry} messages={messages} team={directory.team} close={() => close()} />
        )}
      </div>
      <Transcript
        thread={thread}
        none={<Empty icon="chat" title={t("noMessages")} text={t("noMessagesHint")} />}
      />
      {entry ? (
        <StaffComposer
          entry={entry}
          messages={messages}
          plans={directory.plans}
          work={{ problem, isWorking, attempt, close, seen, onReplied }}
        />
      ) : (
        <p class="composer hint">{t("sharedChat")}</p>
      )}
    </div>
  );
}
