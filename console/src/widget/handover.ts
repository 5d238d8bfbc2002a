// The strip above the message box: asking for a person, and leaving an address for their reply.

import { element, saying } from "./elements";
import { t } from "./messages";
import { explain, Rejected, type Standing } from "./server";

interface Options {
  askForPerson: () => Promise<void>;
  leaveAddress: (email: string) => Promise<void>;
  announce: (text: string) => void;
  refresh: () => void;
}

function addressFault(error: unknown) {
  const status = error instanceof Rejected && error.status;
  if (status === 422) return t("addressRefused");
  if (status === 429) return t("addressCapped");
  return status === 409 ? t("addressNotNeeded") : explain(error);
}

export function handover({ askForPerson, leaveAddress, announce, refresh }: Options) {
  const person = saying(element("button", { class: "link" }), "askForPerson");
  const left = element("span");
  const opener = element("button", { class: "link" });
  const email = element("input", {
    id: "email",
    type: "email",
    autocomplete: "email",
    "aria-describedby": "fault",
  });
  const saver = saying(element("button", { class: "save" }), "save");
  const cancel = saying(element("button", { class: "link", type: "button" }), "cancel");
  const label = saying(element("label", { for: "email" }), "address");
  // The browser's own check would speak the browser's language, and refuses some good addresses.
  const form = element("form", { class: "address", novalidate: "", hidden: "" }, label, email, saver, cancel);
  const fault = element("p", { class: "fault", id: "fault" });
  const strip = element("div", { class: "handover" }, person, left, opener, form, fault);
  let address: string | null = null;

  /** `standing` is null while there is no conversation. An open form stays, with what was typed in it. */
  function show(standing: Standing | null) {
    address = standing?.address ?? null;
    person.hidden = !standing || standing.with_a_person;
    left.hidden = !address || !standing?.with_a_person || !form.hidden;
    opener.hidden = !standing?.can_leave_address || !form.hidden;
    write(left, t("addressLeft", { address: address ?? "" }));
    write(opener, t(address ? "changeAddress" : "offerMail"));
  }

  /** Rewriting the same text would move a screen reader's place, and clear a selection. */
  function write(node: HTMLElement, text: string) {
    if (node.textContent !== text) node.textContent = text;
  }

  function complain(text: string) {
    fault.textContent = text;
    if (text) announce(text);
    refresh();
  }

  function toggleForm(isOpen: boolean) {
    form.hidden = !isOpen;
    email.removeAttribute("aria-invalid");
    if (isOpen) email.value ||= address ?? "";
    complain("");
    (isOpen ? email : opener).focus();
  }

  /** One request at a time. A `disabled` button would lose the focus. */
  async function attempt(
    button: HTMLElement,
    action: () => Promise<void>,
    words: (error: unknown) => string,
  ) {
    if (button.hasAttribute("aria-disabled")) return;
    button.setAttribute("aria-disabled", "true");
    complain("");
    await action().catch((error) => complain(words(error)));
    button.removeAttribute("aria-disabled");
  }

  async function save() {
    const typed = email.value.trim();
    const isMalformed = !/^[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;]+$/.test(typed);
    email.setAttribute("aria-invalid", String(isMalformed));
    if (isMalformed) {
      email.focus();
      return complain(t("addressMalformed"));
    }
    await leaveAddress(typed);
    email.value = "";
    toggleForm(false);
    announce(t("addressLeft", { address: address ?? typed }));
  }

  person.addEventListener("click", () => attempt(person, askForPerson, explain));
  opener.addEventListener("click", () => toggleForm(true));
  cancel.addEventListener("click", () => toggleForm(false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(saver, save, addressFault);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault(); // Or a phone's modal panel would close too.
    event.stopPropagation();
    toggleForm(false);
  });

  return { strip, show, clearFault: () => complain("") };
}
