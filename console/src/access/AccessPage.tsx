// Keys, which let people and programs in, and secrets, which tools send out.

import { me } from "../shell/session";
import { Card, Heading, Page } from "../ui/layout";
import { Copyable } from "../ui/text";
import { Keys } from "./Keys";
import { t } from "./messages";
import { ProjectSettings } from "./ProjectSettings";
import { Secrets } from "./Secrets";

export const AccessPage = () => (
  <Page>
    <Heading title={t("title")} text={t("purpose")} />
    <Keys />
    <Secrets />
    <ProjectSettings />
    <Card title={t("projectId")} hint={t("projectIdHint")}>
      <Copyable text={me().project.id} what={t("theProjectId")} />
    </Card>
  </Page>
);
