// A placeholder: this screen is not built yet.

import { Heading, Page } from "../ui/layout";
import { t } from "./messages";
import "./chat.css";

export const NewChatPage = () => (
  <Page>
    <Heading title={t("newChat")} />
  </Page>
);
