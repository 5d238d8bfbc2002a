// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";

export const MarketplacePage = () => (
  <Page>
    <Heading title={t("title")} />
  </Page>
);
