// A stored chat's page: with a model and agents, with the project assistant, or with a customer.

import { CustomerChat } from "./CustomerChat";
import { OwnChat } from "./OwnChat";
import { Unopened } from "./Unopened";
import { isCustomers, useThread } from "./useThread";

export function ChatPage({ id }: { id: string }) {
  const thread = useThread(id);
  if (!thread.data) return <Unopened id={id} thread={thread} />;
  return isCustomers(thread.data.chat) ? (
    <CustomerChat thread={thread} {...thread.data} />
  ) : (
    <OwnChat id={id} thread={thread} />
  );
}
