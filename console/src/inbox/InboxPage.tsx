// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";

export const InboxPage = (_: { id?: string }) => (
  <Page>
    <Heading title={t("title")} />
  </Page>
);
