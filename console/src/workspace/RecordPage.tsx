// The page of an app, a contact or a profile. Agents and chats have their own.

import { get } from "../api/client";
import { hasStatus } from "../api/problem";
import type { CollectionName, Records } from "../api/types";
import type { Field, Values } from "../forms/fields";
import { modelName } from "../shell/session";
import { Card, Facts, Page } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { CodeBlock, Copyable, Dotted, When } from "../ui/text";
import { collectionOf } from "./collections";
import { Dependents, dependentsOf } from "./dependents";
import { MissingRecord } from "./MissingRecord";
import { t } from "./messages";
import { RecordHeading } from "./RecordHeading";

function shown({ name, blank }: Field, record: Values) {
  const value = record[name] as string | string[] | null;
  if (!value?.length) return <span class="muted">{blank ?? t("none")}</span>;
  if (Array.isArray(value)) return value.join("\n");
  if (name === "code") return <CodeBlock text={value} />;
  return name === "model" ? modelName(value) : value;
}

function UsedBy({ collection, record }: { collection: CollectionName; record: Records[CollectionName] }) {
  const groups = useLoad(() => dependentsOf(collection, record), [record.id]);
  return (
    <Card title={t("related")}>
      <Loaded from={groups}>
        {(found) =>
          found.length ? <Dependents groups={found} /> : <p class="muted">{t("nothingRelated")}</p>
        }
      </Loaded>
    </Card>
  );
}

export function RecordPage({ collection, id }: { collection: CollectionName; id: string }) {
  const load = useLoad(() => get<Records[CollectionName]>(`${collection}/${id}`), [collection, id]);
  if (hasStatus(load.problem, 404, 410))
    return <MissingRecord collection={collection} id={id} problem={load.problem} />;
  return (
    <Page>
      <Loaded from={load}>
        {(record) => (
          <>
            <RecordHeading
              collection={collection}
              record={record}
              text={
                <Dotted>
                  {t("revision", { revision: record.revision })}
                  <span>
                    {t("updated")} <When at={record.updated_at} />
                  </span>
                </Dotted>
              }
            />
            <div class="columns record-details">
              <Card title={t("details")}>
                <Facts
                  pairs={collectionOf(collection)
                    .fields(record)
                    .map((field) => [field.label, shown(field, record)])}
                />
              </Card>
              <div class="stack">
                <UsedBy collection={collection} record={record} />
                <Card title={t("id")} hint={t("idHint")}>
                  <Copyable text={id} what={t("itsId")} />
                </Card>
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
