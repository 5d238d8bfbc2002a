// Saying who is affected, before a plan is switched off or deleted.

import { all, get, remove } from "../api/client";
import type { PageOf, Schemas } from "../api/types";
import { attentionInWords } from "../inbox/attention";
import { go } from "../shell/router";
import { confirmThen } from "../ui/Dialog";
import { Badge } from "../ui/layout";
import { Failed, Spinner, useLoad } from "../ui/loading";
import { toast } from "../ui/toasts";
import type { Plan } from "./channels";
import { t } from "./messages";

const MOST_COUNTED = 1000;
const MOST_NAMED = 10;
const PATIENCE_MS = 2000;

interface Use {
  /** Counting stops once it is past MOST_COUNTED. */
  chats: number;
  waiting: Schemas["InboxEntry"][];
}

async function countChats(plan: string) {
  let count = 0;
  let cursor: string | null | undefined;
  do {
    const page = await get<PageOf<unknown>>("chats", { plan, limit: 200, cursor });
    count += page.items.length;
    cursor = page.next_cursor;
  } while (cursor && count <= MOST_COUNTED);
  return count;
}

async function readUse({ id }: Plan): Promise<Use> {
  const [chats, entries] = await Promise.all([
    countChats(id),
    all<Schemas["InboxEntry"]>("inbox", { attention: true }),
  ]);
  return { chats, waiting: entries.filter(({ plan }) => plan === id) };
}

/** A slow or failed count must not keep anyone from stopping an agent, so the question then opens without it. */
const inTime = (reading: Promise<Use>) =>
  Promise.race([
    reading.catch(() => undefined),
    new Promise<undefined>((giveUp) => setTimeout(giveUp, PATIENCE_MS)),
  ]);

function Affected({ plan, reading, isDelete }: { plan: Plan; reading: Promise<Use>; isDelete?: boolean }) {
  const load = useLoad(() => reading.catch(() => readUse(plan)), []);
  const { chats = 0, waiting = [] } = load.data ?? {};
  return (
    <>
      <p>{t(isDelete ? "deleteWarning" : "turnOffWarning")}</p>
      <Failed problem={load.problem} retry={load.reload} />
      <div class="stack" role="status">
        {load.data ? (
          <p>
            <strong>
              {chats > MOST_COUNTED
                ? t("chatsOver", { count: MOST_COUNTED })
                : t("chatCount", { count: chats })}
            </strong>{" "}
            {isDelete && chats > 0 && t("cannotBeWrittenTo", { count: chats })}
          </p>
        ) : (
          !load.problem && (
            <p class="actions muted">
              <Spinner />
              {t("counting")}
            </p>
          )
        )}
        {waiting.length > 0 && (
          <>
            <p>{t("waitingCount", { count: waiting.length })}</p>
            <ul class="waiting">
              {waiting.slice(0, MOST_NAMED).map(({ chat, name, attention }) => (
                <li key={chat}>
                  <a href={`#/inbox/${chat}?filter=attention`}>{name}</a>{" "}
                  <Badge tone="warn">{attentionInWords(attention ?? "")}</Badge>
                </li>
              ))}
            </ul>
            {waiting.length > MOST_NAMED && <p>{t("andMore", { count: waiting.length - MOST_NAMED })}</p>}
          </>
        )}
      </div>
    </>
  );
}

/** It asks only if customers use the plan. */
export async function mayTurnOff(plan: Plan) {
  const reading = readUse(plan);
  if ((await inTime(reading))?.chats === 0) return true;
  return confirmThen({
    title: t("turnOffQuestion", { name: plan.name }),
    text: <Affected plan={plan} reading={reading} />,
    verb: t("turnOff"),
  });
}

export async function deletePlan(plan: Plan) {
  const reading = readUse(plan);
  await inTime(reading);
  await confirmThen({
    title: t("deleteQuestion", { name: plan.name }),
    text: <Affected plan={plan} reading={reading} isDelete />,
    verb: t("delete"),
    async work() {
      await remove(`plans/${plan.id}`);
      toast(t("deleted"));
      go("plans");
    },
  });
}
