// Agents that the deployment's projects have published.

import type { Schemas } from "../api/types";
import { Empty, Heading, Page } from "../ui/layout";
import { PagedList } from "../ui/PagedList";
import { ListingCard } from "./ListingCard";
import { t } from "./messages";

export const MarketplacePage = () => (
  <Page>
    <Heading title={t("title")} text={t("purpose")} />
    <PagedList<Schemas["Listing"]>
      path="marketplace"
      look="cards"
      search={t("search")}
      none={<Empty icon="store" title={t("nothingPublished")} text={t("nothingPublishedHint")} />}
    >
      {(listing) => <ListingCard listing={listing} />}
    </PagedList>
  </Page>
);
