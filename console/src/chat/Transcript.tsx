// A chat's messages, which open at the end, and the turn that is still going.

import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { me } from "../shell/session";
import { Button } from "../ui/Button";
import { Failed } from "../ui/loading";
import { MessageView } from "./MessageView";
import { t } from "./messages";
import { Ending, LiveAnswer, Unfinished } from "./turns";
import type { Message, ThreadLoad } from "./useThread";
import type { LiveTurn } from "./useTurn";

interface Props {
  thread: ThreadLoad;
  live?: LiveTurn;
  none: ComponentChildren;
  /** Offered for the last question, if its turn did not complete. */
  retry?(question: Message): unknown;
}

export function Transcript({ thread, live, none, retry }: Props) {
  const { chat, messages = [], earlier } = thread.data ?? {};
  const scroller = useRef<HTMLDivElement>(null);
  const log = useRef<HTMLDivElement>(null);

  // What this tab sends is brought into view. What arrives does not move a reader who has scrolled up.
  const sent = live?.question !== undefined && live.run;
  const lastOwn = messages.findLast(({ role, user }) => role === "staff" && user === me().user)?.id;
  useLayoutEffect(() => {
    if (sent || lastOwn) scroller.current?.scrollTo(0, 0); // It scrolls from the end.
  }, [sent, lastOwn]);

  async function showEarlier() {
    const first = log.current?.querySelector<HTMLElement>("article");
    await thread.showEarlier();
    first?.focus({ preventScroll: true }); // The button is now far above, or gone.
  }

  // Several messages of a customer can share one run, whose outcome follows the last.
  const questions = new Map(messages.filter(({ role }) => role === "user").map((each) => [each.run, each]));
  const stopped = new Set(messages.filter((each) => each.stopped).map(({ run }) => run));
  const lastQuestion = messages.findLast(({ role }) => role === "user");

  function draw(message: Message) {
    if (!chat) return null;
    const question = message.run ? questions.get(message.run) : undefined;
    const outcome = question?.outcome?.status === "running" ? undefined : question?.outcome;
    const ending = question && outcome && (
      <Ending
        outcome={outcome}
        retry={retry && question === lastQuestion ? () => retry(question) : undefined}
      />
    );
    if (message.stopped)
      return (
        <MessageView chat={chat} message={message} calls={outcome?.tool_calls}>
          {ending}
        </MessageView>
      );
    return (
      <>
        <MessageView chat={chat} message={message} />
        {message === question && message.run && outcome && !stopped.has(message.run) && (
          <Unfinished chat={chat} run={message.run} outcome={outcome}>
            {ending}
          </Unfinished>
        )}
      </>
    );
  }

  return (
    <div class="scroller" ref={scroller} tabIndex={0} role="group" aria-label={t("transcript")}>
      <div class="thread">
        {earlier && <Button label={t("showEarlier")} onClick={showEarlier} />}
        <div class="messages" role="log" aria-label={t("messages")} ref={log}>
          {messages.map((message) => (
            <Fragment key={message.id}>{draw(message)}</Fragment>
          ))}
        </div>
        {live?.question !== undefined && !questions.has(live.run) && (
          <article class="message user ours">
            <p class="bubble">{live.question || t("voiceMessage")}</p>
          </article>
        )}
        {live ? <LiveAnswer turn={live} /> : !messages.length && none}
        <Failed problem={thread.problem} retry={thread.reload} />
      </div>
    </div>
  );
}
