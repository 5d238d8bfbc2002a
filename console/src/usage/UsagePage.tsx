// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";
import "./usage.css";

export const UsagePage = () => (
  <Page>
    <Heading title={t("title")} />
  </Page>
);
