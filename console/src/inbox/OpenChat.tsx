// The chat that is open in the inbox, and beside it its customer. A narrow screen shows one of the two.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasStatus } from "../api/problem";
import { Conversation } from "../chat/Conversation";
import { useThread } from "../chat/useThread";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Empty } from "../ui/layout";
import { Loaded } from "../ui/loading";
import { Dotted } from "../ui/text";
import { linkTo } from "./address";
import { customerOf } from "./ChatList";
import { CustomerPane } from "./CustomerPane";
import type { Directory } from "./directory";
import { t } from "./messages";
import type { Entry } from "./useEntries";

interface Props {
  id: string;
  directory: Directory;
  onClosed(entry: Entry): void;
}

export function OpenChat({ id, directory, onClosed }: Props) {
  const thread = useThread(id);
  const entry = thread.data?.entry;
  const [showsCustomer, setShowsCustomer] = useState(false);
  const pane = useRef<HTMLElement>(null);
  const side = useRef<HTMLElement>(null);
  // Or the whole list would lie between the keyboard and the reply.
  useLayoutEffect(() => (showsCustomer ? side : pane).current?.focus(), [showsCustomer]);
  const back = (
    <a class="button plain square to-list" href={linkTo({ chat: "" })} aria-label={t("back")}>
      <Icon name="back" />
    </a>
  );
  const missing = <Empty icon="chat" title={t("noSuchChat")} text={t("noSuchChatHint")} />;
  return (
    <div class={showsCustomer ? "desk-open shows-customer" : "desk-open"}>
      <section class="desk-chat" ref={pane} tabIndex={-1} aria-label={t("conversation")}>
        {thread.data && entry ? (
          <Conversation thread={thread} {...thread.data} directory={directory} onClosed={onClosed}>
            <div class="desk-heading">
              {back}
              <div class="grow">
                <h2 class="clipped">{entry.name}</h2>
                <p class="muted clipped">
                  <Dotted>
                    {customerOf(entry) !== entry.name && customerOf(entry)}
                    {entry.customer.name && entry.customer.address}
                  </Dotted>
                </p>
              </div>
              <span class="to-customer">
                <Button label={t("customer")} icon="person" square onClick={() => setShowsCustomer(true)} />
              </span>
            </div>
          </Conversation>
        ) : (
          <div class="desk-unopened">
            {back}
            {hasStatus(thread.problem, 403, 404, 410) ? (
              missing
            ) : (
              <Loaded from={thread}>{() => missing}</Loaded>
            )}
          </div>
        )}
      </section>
      {entry && (
        <section class="desk-customer" ref={side} tabIndex={-1} aria-label={t("customer")}>
          <span class="to-chat">
            <Button
              label={t("backToChat")}
              icon="back"
              look="plain"
              onClick={() => setShowsCustomer(false)}
            />
          </span>
          <CustomerPane entry={entry} directory={directory} />
        </section>
      )}
    </div>
  );
}
