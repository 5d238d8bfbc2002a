// The five channels: what each is called, and the caps that it has by default.

import type { Schemas } from "../api/types";
import type { IconName } from "../ui/Icon";
import { t } from "./messages";

export type Plan = Schemas["Plan"];
export type Channel = Plan["channel"];

export const CHANNEL_ICONS: Record<Channel, IconName> = {
  widget: "chat",
  email: "mail",
  form: "file",
  chat: "arrows",
  phone: "phone",
};
export const CHANNELS = Object.keys(CHANNEL_ICONS) as Channel[];

export const isChannel = (name: string): name is Channel => Object.hasOwn(CHANNEL_ICONS, name);
export const channelName = (channel: Channel) => t(channel);

export const DEFAULT_HONEYPOT = "website";

/** What the server applies to a plan that names none. A test compares the two. */
export const defaultCaps = (channel: Channel) => ({
  perDay: channel === "form" ? 50 : 1000,
  perSender: channel === "form" ? 3 : channel === "email" ? 10 : 50,
});
