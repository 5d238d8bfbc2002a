// The colleagues and the plans that the inbox names.

import { all, find, get } from "../api/client";
import type { PageOf, Schemas } from "../api/types";
import { me } from "../shell/session";
import { useLoad } from "../ui/loading";

export interface Directory {
  /** Empty for a key that may not list the team. */
  team: string[];
  /** Undefined until they are read. */
  plans?: Schemas["Plan"][];
  problem: unknown;
}

export function useDirectory(): Directory {
  const load = useLoad(async () => {
    const [team, plans] = await Promise.all([
      me().agents ? undefined : get<PageOf<Schemas["Teammate"]>>("team"),
      all<Schemas["Plan"]>("plans"),
    ]);
    return { team: team?.items.map(({ user }) => user) ?? [], plans };
  }, []);
  return { team: [], ...load.data, problem: load.problem };
}

/** Null once it is deleted. One that is not among `plans` may only be newer than they are. */
export function usePlan(id: string, plans: Directory["plans"]) {
  const listed = plans?.find((plan) => plan.id === id);
  const isMissing = Boolean(plans && !listed);
  const asked = useLoad(
    async () => (isMissing ? find<Schemas["Plan"]>(`plans/${id}`) : undefined),
    [id, isMissing],
  );
  return listed ?? asked.data;
}

/** With somebody who is chosen, but no longer has a key. */
export const including = (team: string[], user?: string | null) =>
  user && !team.includes(user) ? [...team, user] : team;
