// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";

export const PlansPage = () => (
  <Page>
    <Heading title={t("title")} />
  </Page>
);
