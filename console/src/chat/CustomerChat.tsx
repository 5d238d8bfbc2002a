// A customer's chat as a record of the workspace, on any channel.

import { useDirectory } from "../inbox/directory";
import { useSummaryPoll } from "../inbox/live";
import { Failed, refresh } from "../ui/loading";
import { Dotted } from "../ui/text";
import { RecordHeading } from "../workspace/RecordHeading";
import { Conversation } from "./Conversation";
import { t } from "./messages";
import type { Thread, ThreadLoad } from "./useThread";

export function CustomerChat(props: Thread & { thread: ThreadLoad }) {
  const { chat, entry } = props;
  const poll = useSummaryPoll();
  const directory = useDirectory();
  const about = (
    <Dotted>
      {entry?.customer.name}
      {entry?.customer.address}
      {t("kindCustomer", { channel: chat.channel })}
    </Dotted>
  );
  return (
    <Conversation {...props} directory={directory}>
      <RecordHeading collection="chats" record={chat} text={about}>
        {entry && <a href={`#/inbox/${chat.id}`}>{t("openInInbox")}</a>}
      </RecordHeading>
      <Failed problem={poll.problem ?? directory.problem} retry={refresh} />
    </Conversation>
  );
}
