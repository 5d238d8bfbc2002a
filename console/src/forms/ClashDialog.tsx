// Two people changed the same field. Both versions are shown, and the person chooses.

import { useState } from "preact/hooks";
import { written } from "../i18n/format";
import { Button } from "../ui/Button";
import { CancelButton, type Close, Dialog } from "../ui/Dialog";
import { CodeBlock } from "../ui/text";
import type { Values } from "./fields";
import { t } from "./messages";

export interface Clash {
  field: string;
  label: string;
  mine: unknown;
  theirs: unknown;
}

/** Closes with the fields in which the person keeps their own version. */
export function ClashDialog({ clashes, close }: { clashes: Clash[]; close: Close<Values> }) {
  const [chosen, setChosen] = useState<Record<string, "mine" | "theirs">>({});
  const kept = clashes
    .filter(({ field }) => chosen[field] === "mine")
    .map(({ field, mine }) => [field, mine]);
  return (
    <Dialog title={t("clashTitle")} close={close} wide>
      <p>{t("clashIntro")}</p>
      {clashes.map((clash) => (
        <fieldset class="clash" key={clash.field}>
          <legend>{clash.label}</legend>
          {(["mine", "theirs"] as const).map((side) => (
            <div key={side}>
              <label class="check">
                <input
                  type="radio"
                  name={clash.field}
                  checked={chosen[clash.field] === side}
                  onChange={() => setChosen({ ...chosen, [clash.field]: side })}
                />
                {t(side)}
              </label>
              <CodeBlock text={written(clash[side])} />
            </div>
          ))}
        </fieldset>
      ))}
      <footer>
        <CancelButton />
        <Button
          label={t("saveChoice")}
          look="primary"
          unavailable={clashes.some(({ field }) => !chosen[field])}
          onClick={() => close(Object.fromEntries(kept))}
        />
      </footer>
    </Dialog>
  );
}
