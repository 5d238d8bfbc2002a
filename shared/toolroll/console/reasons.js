// Why a message was not answered, a chat needs a person, or a tool is withheld.

import { words } from "./format.js";

const REASONS = {
  plan_inactive: "The plan was not active",
  taken_over: "A person took over",
  draft: "Held as a draft",
  machine: "Sent by a machine",
  spam: "Marked as spam",
  virus: "It had a virus",
  cannot_send: "That mailbox cannot be written to",
  sender_cap: "The sender's cap was reached",
  chat_cap: "The chat's cap was reached",
  daily_cap: "The daily cap was reached",
  daily_budget: "The daily budget was spent",
  monthly_budget: "The monthly budget was spent",
  agent_unavailable: "The agent was unavailable",
  personal_data: "A table holds personal data",
  run_failed: "The run failed",
  outcome_unknown: "The outcome is unknown",
  timed_out: "It waited too long",
};

export const reasonInWords = (code) => REASONS[code] ?? words(code);
