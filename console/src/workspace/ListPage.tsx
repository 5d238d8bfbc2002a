// A placeholder: this screen is not built yet.

import type { CollectionName } from "../api/types";
import { Heading, Page } from "../ui/layout";
import { t } from "./messages";
import "./workspace.css";

export const ListPage = ({ collection }: { collection: CollectionName }) => (
  <Page>
    <Heading title={t(collection)} />
  </Page>
);
