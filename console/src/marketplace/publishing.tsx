// Publishing an agent, and taking it back. Each says first what others gain or lose.

import { call, find, remove } from "../api/client";
import { hasStatus } from "../api/problem";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";
import { confirmThen, Dialog, openDialog } from "../ui/Dialog";
import { Notice } from "../ui/layout";
import { refresh, useLoad } from "../ui/loading";
import { toast } from "../ui/toasts";
import { ExposedFiles, filesOf, holderName, holdersOf } from "../workspace/audience";
import { t } from "./messages";

type Agent = { id: string; name: string };

async function publish({ id, name }: Agent) {
  const named = await filesOf(id);
  let exposed = named;
  const published = await confirmThen({
    title: t("publishQuestion", { name }),
    text: (
      <>
        <p>{t("publishWarning")}</p>
        <ExposedFiles files={named} />
      </>
    ),
    verb: t("publish"),
    look: "primary",
    async work() {
      exposed = (await call<Schemas["NewListing"]>("POST", "marketplace", { body: { agent: id } })).files;
      await refresh();
    },
  });
  if (!published) return;
  if (exposed.every((file) => named.some((each) => each.id === file.id))) return toast(t("published"));
  await openDialog((close) => (
    <Dialog title={t("published")} close={close}>
      <p>{t("attachedMeanwhile")}</p>
      <ExposedFiles files={exposed} />
    </Dialog>
  ));
}

/** Resolves to whether it was done. */
export async function unpublish({ id, name }: Agent) {
  const installers = (await holdersOf("agents", id)).holders.filter(({ via }) => via === "install");
  return confirmThen({
    title: t("unpublishQuestion", { name }),
    text: (
      <>
        <p>{t("unpublishWarning")}</p>
        {installers.length > 0 && (
          <Notice tone="warn">
            <strong>{t("installers", { count: installers.length })}</strong>
            <ul>
              {installers.map((holder) => (
                <li key={holder.project}>{holderName(holder)}</li>
              ))}
            </ul>
          </Notice>
        )}
      </>
    ),
    verb: t("unpublish"),
    async work() {
      await remove(`marketplace/${id}`).catch(
        (problem) => hasStatus(problem, 404) || Promise.reject(problem),
      );
      await refresh();
      toast(t("unpublished"));
    },
  });
}

export function PublishButton({ agent }: { agent: Agent }) {
  const listing = useLoad(() => find(`marketplace/${agent.id}`), [agent.id]);
  // Publishing twice changes nothing, so it is offered if the listing could not be read.
  if (listing.data === undefined && !listing.problem) return null;
  return (
    <Button
      label={t(listing.data ? "unpublish" : "publish")}
      icon="store"
      onClick={() => (listing.data ? unpublish(agent) : publish(agent))}
    />
  );
}
