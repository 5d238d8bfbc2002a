// The colleagues and the plans that the inbox names.

import { all } from "../api/client";
import type { Schemas } from "../api/types";
import { me } from "../shell/session";
import { useLoad } from "../ui/loading";

export interface Directory {
  /** Empty for a key that may not list the team. */
  team: string[];
  /** Undefined until they are read. */
  plans?: Schemas["Plan"][];
}

export function useDirectory(): Directory {
  const team = useLoad(async () => (me().agents ? [] : all<Schemas["Teammate"]>("team")), []);
  const plans = useLoad(() => all<Schemas["Plan"]>("plans"), []);
  return { team: team.data?.map(({ user }) => user) ?? [], plans: plans.data };
}

/** With somebody who is chosen, but no longer has a key. */
export const including = (team: string[], user?: string | null) =>
  user && !team.includes(user) ? [...team, user] : team;
