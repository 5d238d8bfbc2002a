// Asking before a change lets other projects read a file.

import type { ApiProblem } from "../api/problem";
import { FaultText } from "../problems/Problem";
import { Button } from "../ui/Button";
import { Dialog, openDialog } from "../ui/Dialog";
import { t } from "./messages";

/** Resolves to whether the person agreed to what the server's refusal describes. */
export const mayExpose = (problem: ApiProblem) =>
  openDialog<boolean>((close) => (
    <Dialog title={t("exposeTitle")} close={close}>
      {/* The server's remedy is a query parameter, which the buttons replace. */}
      <p>
        <FaultText fault={{ ...problem.faults[0], remedy: "" }} />
      </p>
      <p class="muted">{t("exposeWarning")}</p>
      <footer>
        <Button label={t("keepPrivate")} onClick={() => close(false)} />
        <Button label={t("expose")} look="danger" onClick={() => close(true)} />
      </footer>
    </Dialog>
  ));
