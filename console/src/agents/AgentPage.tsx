// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";
import "./agents.css";

export const AgentPage = (_: { id: string }) => (
  <Page>
    <Heading title={t("agent")} />
  </Page>
);
