// The five tabs.

import { FirstAgent } from "../agents/FirstAgent";
import type { CollectionName, Records } from "../api/types";
import { ReviewButton } from "../marketplace/ReviewButton";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Empty, Heading, Page, Row, Tabs } from "../ui/layout";
import { PagedList } from "../ui/PagedList";
import { When } from "../ui/text";
import { COLLECTION_NAMES, collectionOf, Origin, pictureOf } from "./collections";
import { openNew } from "./editing";
import { t } from "./messages";
import "./workspace.css";

type Stored = Records[CollectionName];

function RecordRow({ collection, record }: { collection: CollectionName; record: Stored }) {
  const { summary, tags } = collectionOf(collection);
  return (
    <Row
      href={`#/${collection}/${record.id}`}
      picture={pictureOf(collection, record)}
      title={record.name}
      text={summary(record)}
      beside={collection === "agents" && record.via && <ReviewButton agent={record} />}
    >
      <Origin record={record} />
      {tags?.(record)}
      <When at={record.updated_at} />
    </Row>
  );
}

function NoneYet({ collection }: { collection: CollectionName }) {
  const mayCreate = can("create", collection);
  if (collection === "agents") return <FirstAgent />;
  return (
    <Empty
      icon={collectionOf(collection).icon}
      title={t("noneYet", { collection })}
      text={mayCreate ? t("purpose", { collection }) : t("ownersCreate")}
    >
      {mayCreate && <Button label={t("createFirst", { collection })} onClick={() => openNew(collection)} />}
    </Empty>
  );
}

export const ListPage = ({ collection }: { collection: CollectionName }) => (
  <Page>
    <Heading title={t(collection)} text={t("purpose", { collection })}>
      {can("create", collection) && (
        <Button
          label={t("newRecord", { collection })}
          look="primary"
          icon="plus"
          onClick={() => openNew(collection)}
        />
      )}
    </Heading>
    <Tabs
      label={t("collections")}
      links={COLLECTION_NAMES.filter((each) => can("read", each)).map((each) => ({
        href: `#/${each}`,
        text: t(each),
        current: each === collection,
      }))}
    />
    <PagedList<Stored>
      path={collection}
      search={t("search", { collection })}
      none={<NoneYet collection={collection} />}
    >
      {(record) => <RecordRow collection={collection} record={record} />}
    </PagedList>
  </Page>
);
