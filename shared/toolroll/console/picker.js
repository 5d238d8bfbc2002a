// A dialog that asks which kind of thing to add.

import { tile } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { report } from "./problems.js";

/** `kinds` has each kind's symbol, label and what it does. `choose` gets its key, once the dialog has closed. */
export function pickKind(title, kinds, choose, { badgeOf, hint } = {}) {
  const options = Object.entries(kinds).map(([kind, about]) => {
    const onclick = () => {
      dialog.close();
      choose(kind).catch(report);
    };
    return h(
      "button.option",
      { onclick },
      tile(about.symbol),
      h("strong", about.label),
      h("span.muted", about.does),
      badgeOf?.(about),
    );
  });
  const dialog = openDialog(title, [h("div.options", options), hint && h("p.hint", hint)], { wide: true });
}
