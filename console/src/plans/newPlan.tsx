// New plan: first the channel, then its form.

import { post } from "../api/client";
import { openForm } from "../forms/Form";
import { type Option, recordsOf, withoutNulls } from "../forms/fields";
import { go, setQueryParameter } from "../shell/router";
import { type Close, Dialog, openDialog } from "../ui/Dialog";
import { Tile } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { CHANNEL_ICONS, CHANNELS, type Channel, channelName, type Plan } from "./channels";
import { planFields } from "./fields";
import { t } from "./messages";

interface Choice {
  channel: Channel;
  agents: Option[];
}

function ChannelChoice({ close }: { close: Close<Choice> }) {
  const load = useLoad(recordsOf("agents"), []);
  return (
    <Dialog title={t("whichChannel")} close={close} wide>
      <Loaded from={load}>
        {(agents) =>
          agents.length ? (
            <div class="options">
              {CHANNELS.map((channel) => (
                <button key={channel} type="button" class="option" onClick={() => close({ channel, agents })}>
                  <Tile icon={CHANNEL_ICONS[channel]} />
                  <strong>{channelName(channel)}</strong>
                  <span class="muted">{t(`${channel}_does`)}</span>
                </button>
              ))}
            </div>
          ) : (
            <>
              <p>{t("needsAgent")}</p>
              <footer>
                <a class="button primary" href="#/agents">
                  {t("goToAgents")}
                </a>
              </footer>
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}

/** `agent` is the one that the form starts with. */
export async function newPlan(agent?: string | null) {
  const chosen = await openDialog<Choice>((close) => <ChannelChoice close={close} />);
  if (!chosen) return;
  const { channel, agents } = chosen;
  const given = agents.find(([id]) => id === agent)?.[0];
  return openForm({
    title: t("newPlan"),
    draft: `plans/new/${channel}/${given ?? ""}`,
    fields: planFields(channel, agents),
    values: { name: channelName(channel), agent: given },
    verb: t("create"),
    save: (values) => post<Plan>("plans", { ...withoutNulls(values), channel }),
    onSaved({ id }) {
      setQueryParameter("agent", ""); // Or Back would begin another plan.
      go(`plans/${id}`);
    },
  });
}
