// An agent's picture, with its initial standing in until there is one.

import { get } from "../api/client";
import type { Schemas } from "../api/types";
import { blobUrl } from "../files/transfer";
import { useLoad } from "./loading";

const pictures = new Map<string, Promise<string>>();

function pictureOf(id: string) {
  const picture =
    pictures.get(id) ??
    get<Schemas["Image"]>(`agents/${id}/image`).then(({ url }) => blobUrl(url, "image/png"));
  pictures.set(id, picture);
  picture.catch(() => pictures.delete(id));
  return picture;
}

export function Avatar({ agent }: { agent: { id: string; name: string; has_image?: boolean } }) {
  const { data } = useLoad(
    async () => (agent.has_image ? pictureOf(agent.id) : null),
    [agent.id, agent.has_image],
  );
  return (
    <span class="tile accent" aria-hidden="true">
      {data ? <img src={data} alt="" /> : [...agent.name][0]?.toUpperCase()}
    </span>
  );
}
