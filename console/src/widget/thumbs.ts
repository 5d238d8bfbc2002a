// Rating one answer. Pressing the chosen thumb again takes the rating back.

import { element, icon, named } from "./elements";
import { t } from "./messages";
import { explain, type Rating } from "./server";

interface Options {
  /** The id of the element that holds the answer. */
  answer: string;
  rating: Rating;
  save: (rating: Rating) => Promise<unknown>;
  announce: (text: string) => void;
}

export function thumbs({ answer, rating, save, announce }: Options) {
  let saved = rating;
  let presses = 0;
  const fault = element("span", { class: "fault" });
  const buttons = (["good", "bad"] as const).map((value) => {
    const attributes = { class: `thumb round ${value}`, value, "aria-describedby": answer };
    const button = named(element("button", attributes, icon("thumb")), value);
    button.addEventListener("click", () => choose(rating === value ? null : value));
    return button;
  });

  function show(shown: Rating) {
    rating = shown;
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === rating));
  }

  async function choose(chosen: Rating) {
    const press = ++presses;
    fault.textContent = "";
    show(chosen);
    try {
      await save(chosen);
      saved = chosen;
      if (press === presses) announce(t(chosen ? "rated" : "unrated"));
    } catch (error) {
      if (press !== presses) return; // A later press decides what is shown.
      show(saved);
      fault.textContent = explain(error, t("notRated"));
      announce(fault.textContent);
    }
  }

  show(rating);
  return element("div", { class: "thumbs" }, ...buttons, fault);
}
