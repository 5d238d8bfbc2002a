// A chat that is still being read, or cannot be.

import { hasStatus } from "../api/problem";
import { Page } from "../ui/layout";
import { Loaded } from "../ui/loading";
import { MissingRecord } from "../workspace/MissingRecord";
import type { ThreadLoad } from "./useThread";

export const Unopened = ({ id, thread }: { id: string; thread: ThreadLoad }) =>
  hasStatus(thread.problem, 404, 410) ? (
    <MissingRecord collection="chats" id={id} problem={thread.problem} />
  ) : (
    <Page>
      <Loaded from={thread}>{() => null}</Loaded>
    </Page>
  );
