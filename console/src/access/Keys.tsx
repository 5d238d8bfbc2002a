import { post, remove } from "../api/client";
import type { Schemas } from "../api/types";
import { openForm } from "../forms/Form";
import { recordsOf, withoutNulls } from "../forms/fields";
import { formatList } from "../i18n/format";
import { Button } from "../ui/Button";
import { confirmThen, Dialog, openDialog } from "../ui/Dialog";
import { Badge, Card, Notice, Row, Tile } from "../ui/layout";
import { Loaded, refresh, useLoad } from "../ui/loading";
import { PagedList } from "../ui/PagedList";
import { Copyable, Dotted, When } from "../ui/text";
import { t } from "./messages";

type Key = Schemas["ApiKey"];

// Not after the form's promise: the key must be shown even if the dialog was closed while it was being made.
function showOnce({ api_key }: Schemas["NewKey"]) {
  refresh();
  openDialog((close) => (
    <Dialog title={t("yourNewKey")} close={close}>
      <Notice tone="warn">{t(api_key ? "copyNow" : "keyWasLost")}</Notice>
      {api_key && <Copyable text={api_key} what={t("theKey")} />}
    </Dialog>
  ));
}

const create = () =>
  openForm({
    title: t("newKey"),
    draft: "keys/new",
    fields: [
      { name: "user", label: t("user"), hint: t("userHint") },
      {
        name: "role",
        label: t("role"),
        kind: "choice",
        options: [
          ["member", t("memberOption")],
          ["staff", t("staffOption")],
          ["owner", t("ownerOption")],
        ],
      },
      { name: "email", label: t("email"), hint: t("emailHint") },
      {
        name: "agents",
        label: t("onlyAgents"),
        kind: "several",
        options: recordsOf("agents"),
        hint: t("onlyAgentsHint"),
        when: ({ role }) => role === "member",
      },
    ],
    verb: t("create"),
    save: (values) => post<Schemas["NewKey"]>("keys", withoutNulls(values)),
    onSaved: showOnce,
  });

const revoke = ({ id, user }: Key) =>
  confirmThen({
    title: t("revokeQuestion", { user }),
    text: t("revokeWarning"),
    verb: t("revoke"),
    work: () => remove(`keys/${id}`).then(refresh),
  });

function confinement(ids: string[], names: Map<string, string>) {
  const known = ids.flatMap((id) => names.get(id) ?? []);
  const count = ids.length - known.length;
  return t("only", { agents: formatList(count ? [...known, t("deletedAgents", { count })] : known) });
}

export function Keys() {
  const agents = useLoad(async () => new Map(await recordsOf("agents")()), []);
  return (
    <Card
      title={t("keys")}
      hint={t("keysHint")}
      action={<Button label={t("newKey")} icon="plus" onClick={create} />}
    >
      <Loaded from={agents}>
        {(names) => (
          <PagedList<Key> path="keys" name="keys">
            {(key) => (
              <Row
                picture={<Tile icon="key" />}
                title={key.user}
                text={
                  <Dotted>
                    {key.email}
                    {key.agents && confinement(key.agents, names)}
                    <span>
                      {t("created")} <When at={key.created_at} />
                    </span>
                  </Dotted>
                }
              >
                <Badge>{t("roleName", { role: key.role })}</Badge>
                <Button
                  label={t("revoke")}
                  name={t("revokeKey", { user: key.user })}
                  onClick={() => revoke(key)}
                />
              </Row>
            )}
          </PagedList>
        )}
      </Loaded>
    </Card>
  );
}
