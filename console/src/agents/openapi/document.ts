// Reading an OpenAPI document. The browser keeps it, and it is among the project's files only while it is read.

import { useEffect } from "preact/hooks";
import { call, remove } from "../../api/client";
import { hasStatus } from "../../api/problem";
import type { Schemas } from "../../api/types";
import { uploadFile } from "../../files/transfer";
import { useDraft } from "../../forms/drafts";
import type { Http } from "../toolTypes";

export const OPENAPI_BYTES = 20_000_000;

/** Entries say how they sign in only if a secret is named. `signedWith` puts the person's in its place. */
const STAND_IN = "stand-in";

export type Operation = Schemas["Imported"] & { entry: Http };

export interface Api {
  file: File;
  server?: string;
  title: string;
  operations: Operation[];
  skipped: Schemas["Skipped"][];
}

export type ReadApi = (file: File, server?: string) => Promise<Api>;

/** An upload that a reload or a lost connection left behind is removed when an agent's page next opens. */
export function useReadApi(): ReadApi {
  const uploads = useDraft<string[]>("openapi/uploads", []);

  async function discard(id: string) {
    const isGone = await remove(`files/${id}`).then(
      () => true,
      (problem) => hasStatus(problem, 404, 410),
    );
    if (isGone) uploads.set((ids) => ids.filter((each) => each !== id));
  }
  useEffect(() => uploads.value.forEach(discard), []);

  return async (file, server) => {
    const { id } = await uploadFile(file);
    uploads.set((ids) => [...ids, id]);
    try {
      const body = { file: id, server, secret: STAND_IN };
      const { title, items, operations, skipped } = await call<Schemas["ImportResult"]>(
        "POST",
        "tools/import",
        { body },
      );
      const paired = operations.map((about, at) => ({ ...about, entry: items[at] as Http }));
      return { file, server, title: title || file.name, operations: paired, skipped };
    } finally {
      await discard(id);
    }
  };
}

export const lacksServer = ({ code }: Schemas["Skipped"]) => code === "no_server";

export const hostsOf = (urls: (string | null | undefined)[]) => [
  ...new Set(urls.flatMap((url) => (url && URL.canParse(url) ? new URL(url).host : []))),
];

/** Entries that sign in alike share a secret. Null for one that takes none. */
export const signInOf = ({ secret, auth, token_url }: Http) =>
  secret ? [auth ?? "bearer", token_url].join(" ").trim() : null;

export function signedWith(entry: Http, secrets: Record<string, string>): Http {
  const { secret, auth, token_url, token_fields, ...unsigned } = entry;
  const chosen = secrets[signInOf(entry) ?? ""];
  return chosen ? { ...entry, secret: chosen } : unsigned;
}
