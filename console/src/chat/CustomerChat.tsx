// A customer's chat, on any channel.

import { Empty } from "../ui/layout";
import { RecordHeading } from "../workspace/RecordHeading";
import { t } from "./messages";
import { ReplyBox } from "./ReplyBox";
import { Transcript } from "./Transcript";
import type { Thread, ThreadLoad } from "./useThread";
import "./chat.css";

export const CustomerChat = ({ thread, chat, messages }: Thread & { thread: ThreadLoad }) => (
  <div class="chat">
    <div>
      <RecordHeading collection="chats" record={chat} text={t("kindCustomer", { channel: chat.channel })} />
    </div>
    <Transcript
      thread={thread}
      none={<Empty icon="chat" title={t("noMessages")} text={t("noMessagesHint")} />}
    />
    {chat.via || chat.channel === "phone" ? (
      <p class="composer hint">{t(chat.via ? "sharedChat" : "callHint")}</p>
    ) : (
      <ReplyBox chat={chat} messages={messages} />
    )}
  </div>
);
