// How an agent differs from the version that was consented to.

import type { Schemas } from "../api/types";
import { TextDiff } from "../ui/TextDiff";
import { accountOf } from "./account";
import { t } from "./messages";
import { settingsText } from "./toolFields";
import { identityOf, toolName } from "./toolTypes";

type Terms = Schemas["Terms"];
type Account = Schemas["ToolAccount"];
type Change = [title: string, before: string, after: string];

const counterpart = ({ tool }: Account, { tools }: Terms) =>
  tools.find((each) => identityOf(each.tool) === identityOf(tool));

const settingsOf = ({ tool, permissions }: Account) =>
  tool.type === "plugin" ? `${t("permissions")}: ${permissions.join(", ")}` : settingsText(tool);

function changesOf(now: Account, was?: Account): Change[] {
  const name = toolName(now.tool);
  if (!was) return [[t("toolAdded", { name }), "", accountOf(now)]];
  return [
    [t("abilitiesOf", { name }), accountOf(was), accountOf(now)],
    [t("settingsOf", { name }), settingsOf(was), settingsOf(now)],
    [t("codeOf", { name }), was.code ?? "", now.code ?? ""],
  ];
}

/** Of the tools that both versions have. Each keeps its earlier number, since plugins have no names. */
function orderChange(before: Terms, after: Terms): Change {
  const kept = before.tools.filter((was) => counterpart(was, after));
  const reordered = after.tools.flatMap((now) => counterpart(now, before) ?? []);
  const listed = (accounts: Account[]) =>
    accounts.map((each) => `${kept.indexOf(each) + 1}. ${toolName(each.tool)}`).join("\n");
  return [t("toolOrder"), listed(kept), listed(reordered)];
}

export function ConsentChanges({ before, after }: { before: Terms; after: Terms }) {
  const changes: Change[] = [
    ...after.tools.flatMap((now) => changesOf(now, counterpart(now, before))),
    ...before.tools
      .filter((was) => !counterpart(was, after))
      .map((was): Change => [t("toolRemoved", { name: toolName(was.tool) }), accountOf(was), ""]),
    orderChange(before, after),
    [t("instructions"), before.instructions, after.instructions],
    [t("suggestions"), before.suggestions.join("\n"), after.suggestions.join("\n")],
  ];
  return (
    <>
      {changes
        .filter(([, was, now]) => was !== now)
        .map(([title, was, now], at) => (
          <div class="change" key={at}>
            <h4>{title}</h4>
            <TextDiff before={was} after={now} />
          </div>
        ))}
    </>
  );
}
