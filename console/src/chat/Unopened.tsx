// A chat that is still being read, or cannot be.

import { remove } from "../api/client";
import { hasStatus } from "../api/problem";
import { go } from "../shell/router";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Empty, Page } from "../ui/layout";
import { Loaded } from "../ui/loading";
import { t } from "./messages";
import type { ThreadLoad } from "./useThread";

export const Unopened = ({ id, thread }: { id: string; thread: ThreadLoad }) => (
  <Page>
    {hasStatus(thread.problem, 410) ? (
      <Empty icon="chat" title={t("gone")} text={t("goneHint")}>
        {can("delete", "chats", { via: "share" }) && (
          <Button label={t("remove")} onClick={() => remove(`chats/${id}`).then(() => go("chats"))} />
        )}
      </Empty>
    ) : (
      <Loaded from={thread}>{() => null}</Loaded>
    )}
  </Page>
);
