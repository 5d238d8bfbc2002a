// Creating an agent, with the files that it is to answer from.

import { get, post } from "../api/client";
import { ApiProblem } from "../api/problem";
import type { Schemas } from "../api/types";
import { FilePicker } from "../files/FilePicker";
import { openForm } from "../forms/Form";
import { type Field, type Values, withoutNulls } from "../forms/fields";
import { go } from "../shell/router";
import { agentFields } from "./fields";
import { t } from "./messages";
import { isReadable, toolsForFiles } from "./toolsForFiles";

export const filesField = (): Field => ({
  name: "files",
  label: t("files"),
  kind: "custom",
  hint: t("newFilesHint"),
  initial: [],
  render: (ids, set, labelling) => (
    <FilePicker
      ids={ids as string[]}
      onChange={set}
      labelling={labelling}
      multiple
      objection={(name) => (isReadable(name) ? undefined : t("unreadableKind"))}
    />
  ),
});

export async function createAgent({ files, ...fields }: Values) {
  const ids = (files ?? []) as string[];
  const stored = await Promise.all(ids.map((id) => get<Schemas["File"]>(`files/${id}`)));
  try {
    return await post<Schemas["Agent"]>("agents", { ...withoutNulls(fields), tools: toolsForFiles(stored) });
  } catch (problem) {
    if (!(problem instanceof ApiProblem)) throw problem;
    // The person chose files, and has not seen the tools that they became.
    const errors = problem.faults.map((fault) => ({
      ...fault,
      field: fault.field?.replace(/^tools\b.*/, "files"),
    }));
    throw new ApiProblem({ ...problem.body, errors }, problem.status);
  }
}

export const showAgent = ({ id }: { id: string }) => go(`agents/${id}`);

export function openNewAgent(): void {
  openForm({
    title: t("newAgent"),
    draft: "agents/new",
    fields: [...agentFields(), filesField()],
    verb: t("create"),
    save: createAgent,
    onSaved: showAgent,
  });
}
