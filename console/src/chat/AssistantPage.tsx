// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";
import "./chat.css";

export const AssistantPage = () => (
  <Page>
    <Heading title={t("assistant")} />
  </Page>
);
