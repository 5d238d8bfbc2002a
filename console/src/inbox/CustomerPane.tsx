// Who a chat is with: what is known of them, the team's notes, and their other chats.

import { useState } from "preact/hooks";
import { find, get } from "../api/client";
import type { Schemas } from "../api/types";
import { openForm } from "../forms/Form";
import { saveRecord } from "../forms/saveRecord";
import { channelName } from "../plans/channels";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Badge, Facts } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { Dotted, When } from "../ui/text";
import { linkTo } from "./address";
import { type Directory, usePlan } from "./directory";
import { useLive } from "./live";
import { t } from "./messages";
import type { Entry } from "./useEntries";

const AT_FIRST = 10;
const AT_MOST = 200;

function ContactNotes({ id }: { id: string }) {
  const path = `contacts/${id}`;
  const load = useLoad(() => find<Schemas["Contact"]>(path), [id]);
  const edit = (contact: Schemas["Contact"]) =>
    openForm({
      title: t("notesOn", { name: contact.name }),
      draft: `${path}/notes`,
      fields: [{ name: "notes", label: t("contactNotes"), kind: "text", rows: 6 }],
      values: contact,
      save: (_, changes) => saveRecord(path, contact, changes).then(load.set),
    });
  return (
    <Loaded from={load}>
      {(contact) =>
        contact && (
          <div>
            <header>
              <h3 class="grow">{t("contactNotes")}</h3>
              {can("change", "contacts", contact) && (
                <Button label={t("editNotes")} icon="edit" square onClick={() => edit(contact)} />
              )}
            </header>
            <p class={contact.notes ? "prose" : "muted"}>{contact.notes || t("noNotes")}</p>
            <a href={`#/${path}`}>{t("openContact", { name: contact.name })}</a>
          </div>
        )
      }
    </Loaded>
  );
}

function OtherChats({ contact, chat }: { contact: string; chat: string }) {
  const [limit, setLimit] = useState(AT_FIRST);
  const load = useLive(() => get<Schemas["InboxPage"]>("inbox", { contact, limit }), [contact, limit]);
  return (
    <div>
      <h3>{t("otherChats")}</h3>
      <Loaded from={load}>
        {({ items, next_cursor }) => {
          const others = items.filter(({ id }) => id !== chat);
          if (!others.length) return <p class="muted">{t("noOtherChats")}</p>;
          return (
            <ul class="other-chats">
              {others.map(({ id, name, channel, status, last_at }) => (
                <li key={id}>
                  <a href={linkTo({ chat: id })}>{name}</a>
                  <p class="hint">
                    <Dotted>
                      {channelName(channel)}
                      {status === "closed" && t("closed")}
                      <When at={last_at} />
                    </Dotted>
                  </p>
                </li>
              ))}
              {next_cursor && (
                <li class="hint">
                  {limit < AT_MOST ? (
                    <Button label={t("showMore")} onClick={() => setLimit(AT_MOST)} />
                  ) : (
                    t("searchForOlder")
                  )}
                </li>
              )}
            </ul>
          );
        }}
      </Loaded>
    </div>
  );
}

export function CustomerPane({ entry, directory: { plans } }: { entry: Entry; directory: Directory }) {
  const { customer, contact } = entry;
  const plan = usePlan(entry.plan, plans);
  const planLink = plan && can("read", "plans") && <a href={`#/plans/${plan.id}`}>{plan.name}</a>;
  return (
    <>
      <div>
        <h2>{customer.name || t("noName")}</h2>
        <p>{customer.address ?? t("noAddress")}</p>
        <Badge tone={customer.proven ? "good" : "warn"}>{t(customer.proven ? "proven" : "unproven")}</Badge>
        {!customer.proven && <p class="hint">{t("unprovenHint")}</p>}
      </div>
      <Facts
        pairs={[
          [t("channel"), channelName(entry.channel)],
          [t("plan"), planLink || plan?.name || (plan === null && t("planDeleted"))],
          [t("rating"), entry.rating && t("rated", { rating: entry.rating })],
        ]}
      />
      {contact && can("read", "contacts") && <ContactNotes id={contact} />}
      {contact && <OtherChats contact={contact} chat={entry.id} />}
      {can("read", "chats") && <a href={`#/chats/${entry.id}`}>{t("openRecord")}</a>}
    </>
  );
}
