// One stored message, with its sources, files and proposals, and the run behind it.

import type { ComponentChildren } from "preact";
import type { Schemas } from "../api/types";
import { Citations } from "../knowledge/Citations";
import { TeachButton } from "../reports/teach";
import { MakeCheckOfAnswer } from "../trials/MakeCheck";
import { Icon } from "../ui/Icon";
import { Badge, type Tone } from "../ui/layout";
import { Markdown } from "../ui/Markdown";
import { Dotted, When } from "../ui/text";
import { Attachment } from "./Attachment";
import { t } from "./messages";
import { Proposals } from "./ProposalCard";
import { RunDetails, ToolCalls } from "./RunDetails";
import { Undelivered } from "./Undelivered";
import { type Chat, isCustomers, type Message } from "./useThread";

const DELIVERY_TONES: Record<string, Tone> = { draft: "warn", failed: "bad", unknown: "bad" };

/** The server may know more codes than the console. */
const worded = (prefix: string, code: string) => {
  const key = `${prefix}_${code}`;
  return t.has(key) ? t(key) : code;
};

function authorOf({ role, user, agent_name }: Message, chat: Chat) {
  if (role === "staff") return user ?? t("staff");
  if (role === "user") return isCustomers(chat) ? t("customer") : "";
  return agent_name ?? (isCustomers(chat) ? t("agent") : "");
}

interface Props {
  chat: Chat;
  message: Message;
  /** Of a stopped answer, which shows them without being asked. */
  calls?: Schemas["ToolCall"][];
  children?: ComponentChildren;
}

/** Toolroll's own words to the customer about what happens next. */
const SystemLine = ({ chat, message }: Props) => (
  <article class="message system" tabIndex={-1}>
    <p>{message.text}</p>
    <p>
      <Dotted>
        {t("automaticNotice")}
        <When at={message.at} />
      </Dotted>
    </p>
    <Undelivered chat={chat} message={message} />
  </article>
);

export function MessageView({ chat, message, calls, children }: Props) {
  const { role, text, subject, quoted, run, delivery, not_answered_reason: reason, files } = message;
  if (message.notice) return <SystemLine chat={chat} message={message} />;
  const { note, rating } = message;
  const made = calls ?? message.tool_calls;
  const isOurs = isCustomers(chat) ? role !== "user" : role === "user";
  // Customers get plain text, so that is how their chats are shown.
  const isPlain = role !== "assistant" || isCustomers(chat);
  const hasDetails = role === "assistant" || (reason && !message.outcome);
  return (
    <article
      class={`message ${role} ${isOurs ? "ours" : ""} ${note ? "note" : (delivery ?? "")}`}
      tabIndex={-1}
    >
      {made.length > 0 && (
        <div class="calls">
          {delivery === "draft" && message.acted && <strong>{t("alreadyTaken")}</strong>}
          <ToolCalls calls={made} />
        </div>
      )}
      {isPlain ? (
        <p class="bubble">
          {note && (
            <strong class="note-mark">
              <Icon name="lock" />
              {t("noteMark")}
            </strong>
          )}
          {subject && subject !== text && <strong class="subject">{subject}</strong>}
          {text || (message.audio && t("voiceMessage"))}
        </p>
      ) : (
        <Markdown text={text} />
      )}
      {quoted && (
        <blockquote class="bubble quoted" aria-label={t("quoted")} tabIndex={0}>
          {quoted}
        </blockquote>
      )}
      <Citations citations={message.citations} />
      {files.map((id) => (
        <Attachment key={id} id={id} />
      ))}
      {run && <Proposals chat={chat} run={run} proposals={message.proposals} />}
      {children}
      <Undelivered chat={chat} message={message} />
      <div class="meta">
        <span>
          <Dotted>
            {authorOf(message, chat)}
            <When at={message.at} />
          </Dotted>
        </span>
        {message.stopped && <Badge tone="warn">{t("stoppedMark")}</Badge>}
        {delivery && <Badge tone={DELIVERY_TONES[delivery]}>{worded("delivery", delivery)}</Badge>}
        {rating && <Badge tone={rating}>{t("rated", { rating })}</Badge>}
        {reason && <Badge tone="warn">{t("notAnswered", { reason: worded("reason", reason) })}</Badge>}
        <MakeCheckOfAnswer chat={chat} message={message} />
        {run && !chat.via && hasDetails && (
          <RunDetails run={run} withoutOutcome={Boolean(calls) || made.length > 0} />
        )}
        <TeachButton chat={chat} message={message} />
      </div>
    </article>
  );
}
