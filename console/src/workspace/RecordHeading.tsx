// A placeholder: the heading of any record's page, which is to carry Edit, Studio, History, Share and Delete.

import type { ComponentChildren } from "preact";
import type { CollectionName, Records } from "../api/types";
import { Heading } from "../ui/layout";

interface Props<Name extends CollectionName> {
  collection: Name;
  record: Records[Name];
  text?: ComponentChildren;
  /** The page's own buttons. */
  children?: ComponentChildren;
}

export function RecordHeading<Name extends CollectionName>({ record, text, children }: Props<Name>) {
  return (
    <Heading title={record.name} text={text}>
      {children}
    </Heading>
  );
}
