// In place of a record that was deleted (404), or that another project has taken away (410).

import type { ApiProblem } from "../api/problem";
import type { CollectionName } from "../api/types";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Empty, Page, useTitle } from "../ui/layout";
import { collectionOf } from "./collections";
import { openDelete } from "./deleting";
import { t } from "./messages";

interface Props {
  collection: CollectionName;
  id: string;
  problem: ApiProblem;
}

export function MissingRecord({ collection, id, problem }: Props) {
  const title = t("gone", { collection });
  const withdrawn = problem.status === 410;
  const pointer = { id, name: t("whatIsLeft"), via: "share", revision: 0, created_by: "" } as const;
  useTitle(title);
  return (
    <Page>
      <Empty
        icon={collectionOf(collection).icon}
        title={title}
        text={t(withdrawn ? "withdrawn" : "notFound")}
      >
        <div class="actions">
          <a class="button" href={`#/${collection}`}>
            {t("backToList")}
          </a>
          {withdrawn && can("delete", collection, pointer) && (
            <Button label={t("remove")} onClick={() => openDelete(collection, pointer)} />
          )}
        </div>
      </Empty>
    </Page>
  );
}
