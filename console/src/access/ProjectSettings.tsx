import { call, get } from "../api/client";
import type { Schemas } from "../api/types";
import { openForm } from "../forms/Form";
import { languageOptions } from "../forms/fields";
import { Button } from "../ui/Button";
import { Card, Facts } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { t } from "./messages";

type Project = Schemas["Project"];

const edit = (project: Project, onSaved: (saved: Project) => void) =>
  openForm({
    title: t("project"),
    draft: "project",
    fields: [
      { name: "notify", label: t("notify"), hint: t("notifyHint") },
      {
        name: "language",
        label: t("language"),
        kind: "choice",
        options: languageOptions(),
        hint: t("languageHint"),
      },
      {
        name: "timezone",
        label: t("timezone"),
        kind: "choice",
        options: [...new Set([project.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])].map(
          (zone) => [zone, zone],
        ),
      },
    ],
    values: project,
    save: (_, { changed }) => call<Project>("PATCH", "project", { body: changed }),
    onSaved,
  });

export function ProjectSettings() {
  const load = useLoad(() => get<Project>("project"), []);
  return (
    <Loaded from={load}>
      {(project) => (
        <Card
          title={t("project")}
          action={
            <Button
              label={t("edit")}
              name={t("editProject")}
              icon="edit"
              onClick={() => edit(project, load.set)}
            />
          }
        >
          <Facts
            pairs={[
              [t("notify"), project.notify ?? t("nobody")],
              [t("language"), languageOptions().find(([code]) => code === project.language)?.[1]],
              [t("timezone"), project.timezone],
            ]}
          />
        </Card>
      )}
    </Loaded>
  );
}
