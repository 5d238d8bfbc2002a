// Asking before a change lets other projects read a file.

import type { ApiProblem } from "../api/problem";
import { formatList } from "../i18n/format";
import { Button } from "../ui/Button";
import { Dialog, openDialog } from "../ui/Dialog";
import { t } from "./messages";

const MOST_NAMED = 20; // The server names no more projects than this.

type Named = { name: string }[];

function whoCouldRead(exposes: { files: Named; published: boolean; projects: Named }) {
  const files = formatList(exposes.files.map(({ name }) => name));
  if (exposes.published) return t("exposePublished", { files });
  const projects = exposes.projects.map(({ name }) => name);
  if (projects.length >= MOST_NAMED) projects.push(t("anyOthers"));
  return t("exposeShared", { files, count: projects.length, projects: formatList(projects) });
}

/** Resolves to whether the person agreed to what the server's refusal describes. */
export const mayExpose = (problem: ApiProblem) =>
  openDialog<boolean>((close) => (
    <Dialog title={t("exposeTitle")} close={close}>
      <p>{whoCouldRead(problem.body.exposes as Parameters<typeof whoCouldRead>[0])}</p>
      <p class="muted">{t("exposeWarning")}</p>
      <footer>
        <Button label={t("keepPrivate")} onClick={() => close(false)} />
        <Button label={t("expose")} look="danger" onClick={() => close(true)} />
      </footer>
    </Dialog>
  ));
