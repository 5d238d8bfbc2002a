// Asking before a change lets other projects read a file.

import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { faultsOf } from "./problems.js";

/** Resolves to whether the user agreed to what the server's refusal describes. */
export function mayExpose(problem) {
  return new Promise((resolve) => {
    const answer = (agreed) => () => dialog.close(agreed ? "agreed" : "");
    const dialog = openDialog("Let other projects read this?", [
      h("p", faultsOf(problem)[0].detail),
      h("p.muted", "They can have the agent quote all that its tools read. That cannot be taken back."),
      h(
        "footer",
        button("Keep it private", answer(false)),
        button("Let them read it", answer(true), { look: "danger" }),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "agreed"));
  });
}
