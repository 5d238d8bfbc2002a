// Who and what a chat's next turn goes to. It lasts as long as the tab.

import { useRef, useState } from "preact/hooks";
import { me } from "../shell/session";
import type { Named } from "./mentions";

export interface Choice {
  /** `typed` marks one that an earlier message named. The next message that names any replaces it. */
  named: (Named & { typed?: boolean })[];
  agentMode: boolean;
  model: string;
  /** How many messages the server has accepted, which tells a repeated message from a resent one. */
  sent: number;
}

const BLANK: Choice = { named: [], agentMode: false, model: "", sent: 0 };
const slotOf = (chat?: string) => `toolroll.composer.${JSON.stringify([me().project.id, me().user, chat])}`;
const recall = (chat?: string): Choice => ({
  ...BLANK,
  ...JSON.parse(sessionStorage.getItem(slotOf(chat)) ?? "{}"),
});
const keep = (chat: string | undefined, choice: Choice) =>
  sessionStorage.setItem(slotOf(chat), JSON.stringify(choice));

export function useChoice(chat: string | undefined) {
  const [choice, setChoice] = useState(() => recall(chat));
  const latest = useRef({ chat, choice });

  function choose(change: Partial<Choice>) {
    latest.current.choice = { ...latest.current.choice, ...change };
    setChoice(latest.current.choice);
    keep(latest.current.chat, latest.current.choice);
  }

  /** A new chat takes its choice along, and the next new chat starts blank. */
  function accepted(into: string, change: Partial<Choice>) {
    const sent = latest.current.choice.sent + 1;
    if (!latest.current.chat) keep(undefined, { ...BLANK, sent });
    latest.current.chat = into;
    choose({ ...change, sent });
  }

  return { choice, choose, accepted };
}
