// The widget's panel, and the conversation in it.

import { element, icon, linked, palette } from "./elements";
import { memoryOf } from "./memory";
import { language, siteLanguage, t } from "./messages";
import { type Completed, fetchNews, type Item, post, Refusal, type Role } from "./server";
import STYLES from "./widget.css";

interface Entry {
  id?: string | null;
  role: Role;
  text: string;
  bubble: HTMLElement;
  row: HTMLElement;
  messageId?: string;
  failure?: HTMLElement | null;
}
interface Exchange {
  entry: Entry;
  answer?: Entry;
}

const MAX_CHARACTERS = 10_000;
const POLL_MS = { first: 2_000, open: 20_000, closed: 120_000 };
const PHONE = "(max-width: 520px), (max-height: 480px)";

export function startWidget(script: HTMLScriptElement, plan: string) {
  const { identity, color, greeting = t("greeting") } = script.dataset;
  const title = script.dataset.title || t("title");
  const endpoint = new URL(`v1/channels/widget/${encodeURIComponent(plan)}`, script.src).href;

  const { storageKey, kept, recall, keep } = memoryOf(plan, identity);

  // The elements.

  const phone = matchMedia(PHONE);
  const badge = element("span", { class: "badge", "aria-hidden": true });
  const launcher = element(
    "button",
    { class: "launcher round", "aria-haspopup": "dialog" },
    icon("chat"),
    icon("down"),
    badge,
  );
  const closer = element("button", { class: "close round", "aria-label": t("close") }, icon("close"));
  const dots = [1, 2, 3].map(() => element("span", { class: "dot" }));
  const typing = element(
    "div",
    { class: "row typing", role: "img", "aria-label": t("writing") },
    element("div", { class: "bubble" }, ...dots),
  );
  // A live log would be read out at every word of a stream. The announcers speak whole replies instead.
  const log = element(
    "div",
    { class: "log", role: "log", "aria-live": "off", "aria-label": t("conversation"), tabindex: 0 },
    typing,
  );
  const openAnnouncer = element("div", { class: "unseen", "aria-live": "polite" });
  const closedAnnouncer = element("div", { class: "unseen", "aria-live": "polite" });
  const limit = element("p", { class: "limit", id: "limit", "aria-live": "polite" });
  const input = element("textarea", {
    rows: 1,
    dir: "auto",
    placeholder: t("messageHint"),
    enterkeyhint: "send",
    "aria-label": t("message"),
    "aria-describedby": "limit",
  });
  const sender = element("button", { class: "send round", "aria-label": t("send") }, icon("send"));
  const form = element("form", {}, input, sender);
  const mark = element("span", { class: "mark round" }, icon("chat"));
  const panel = element(
    "dialog",
    { class: "panel", "aria-label": title },
    element(
      "header",
      {},
      mark,
      element("h2", { dir: "auto", lang: script.dataset.title ? siteLanguage : language }, title),
      closer,
    ),
    log,
    limit,
    form,
    openAnnouncer,
  );
  const widget = element(
    "div",
    { class: "widget", popover: "manual", lang: language },
    launcher,
    panel,
    closedAnnouncer,
  );

  // The conversation.

  /** In the order shown. An entry has an `id` once the server has stored it. */
  const entries: Entry[] = [];
  /** The sends that are under way. */
  const exchanges = new Set<Exchange>();
  let following = true;

  const stored = (id: string) => entries.find((entry) => entry.id === id);
  const replies = () => entries.filter((entry) => entry.id && entry.role !== "user");

  function add({ id, role, text }: Pick<Entry, "id" | "role" | "text">, before?: Entry): Entry {
    const speaker = element("span", { class: role === "staff" ? "speaker" : "unseen" }, t(role));
    const bubble = element("div", { class: "bubble", dir: "auto", lang: siteLanguage }, ...linked(text));
    const entry = { id, role, text, bubble, row: element("div", { class: `row ${role}` }, speaker, bubble) };
    log.insertBefore(entry.row, before?.row ?? typing);
    entries.splice(before ? entries.indexOf(before) : entries.length, 0, entry);
    return entry;
  }

  function rewrite(entry: Entry, text: string) {
    entry.text = text;
    entry.bubble.replaceChildren(...linked(text));
  }

  function remove(entry?: Entry) {
    if (!entry || !entries.includes(entry)) return;
    entries.splice(entries.indexOf(entry), 1);
    entry.row.remove();
  }

  function announce(text: string, lang = language) {
    const announcer = panel.open ? openAnnouncer : closedAnnouncer;
    announcer.append(element("p", { lang }, text));
    if (announcer.childElementCount > 5) announcer.firstChild?.remove();
  }

  const announceReply = ({ role, text }: Entry) => announce(`${t(role)}: ${text}`, siteLanguage);

  /** Brings everything that follows from the conversation up to date. */
  function refresh() {
    const ids = replies().map((entry) => entry.id);
    if (panel.open && !document.hidden && ids.length && kept.read !== ids.at(-1)) keep({ read: ids.at(-1) });
    const unread = ids.length - 1 - ids.indexOf(kept.read);
    badge.hidden = !unread;
    badge.textContent = unread > 9 ? "9+" : String(unread);
    launcher.setAttribute("aria-label", unread ? t("unread", { title, count: unread }) : title);
    launcher.setAttribute("aria-expanded", String(panel.open));
    typing.hidden = !exchanges.size || [...exchanges].some((exchange) => exchange.answer);
    if (following) log.scrollTop = log.scrollHeight;
  }

  // Sending.

  /** Settles when the latest send has its token, so that quick messages share one conversation. */
  let turn = Promise.resolve();

  function send(entry: Entry) {
    // Unlike randomUUID, this also exists on plain http pages.
    entry.messageId ??= [...crypto.getRandomValues(new Uint32Array(4))]
      .map((n) => n.toString(16).padStart(8, "0"))
      .join("");
    clearFailure(entry);
    const exchange = { entry };
    exchanges.add(exchange);
    refresh();
    turn = turn.then(() => new Promise<void>((release) => deliver(exchange, release).finally(release)));
  }

  async function deliver(exchange: Exchange, release: () => void) {
    const { entry } = exchange;
    const visitor = kept.visitor ?? undefined;
    try {
      for await (const event of post(endpoint, {
        text: entry.text,
        message_id: entry.messageId,
        visitor,
        identity,
      })) {
        if (event.type === "accepted") {
          // If an earlier attempt did arrive, a poll may have shown it already.
          if (stored(event.message) !== entry) remove(stored(event.message));
          entry.id = event.message;
          adopt(event.visitor);
          release();
        } else if (event.type === "text_delta") {
          exchange.answer ??= add({ role: "assistant", text: "" });
          rewrite(exchange.answer, exchange.answer.text + event.text);
        } else if (event.type === "completed") {
          return complete(exchange, event);
        }
        refresh();
      }
      throw new Error("The stream ended early.");
    } catch (error) {
      const fault = t(entry.id ? "interrupted" : "notSent");
      fail(entry, error instanceof Refusal ? error.message : fault);
    } finally {
      remove(exchange.answer);
      exchanges.delete(exchange);
      refresh();
      pollAfter(POLL_MS.first);
    }
  }

  function complete({ answer }: Exchange, { text, message }: Completed) {
    if (!text || (message && stored(message))) return;
    // Quick messages that hit one cap would otherwise each repeat its notice.
    const last = entries.findLast((entry) => entry.id || entry.role !== "assistant");
    if (!message && last?.role === "notice" && last.text === text) return;
    const place = answer && entries.includes(answer) ? answer : undefined;
    announceReply(add({ id: message, role: message ? "assistant" : "notice", text }, place));
  }

  function fail(entry: Entry, reason: string) {
    const retry = element("button", { class: "retry" }, t("tryAgain"));
    retry.addEventListener("click", () => send(entry));
    const explanation = element("span", { dir: "auto" }, reason);
    entry.failure = element("div", { class: "failure" }, explanation, " ", retry);
    entry.row.append(entry.failure);
    announce(reason);
  }

  function clearFailure(entry: Entry) {
    if (entry.failure?.matches(":focus-within")) input.focus();
    entry.failure?.remove();
    entry.failure = null;
  }

  // Polling, for the history and for what a person writes later.

  let cursor = 0;
  let pollTimer: number | undefined;

  /** A new token may name another chat, in which the old cursor means nothing. */
  function adopt(visitor: string | null) {
    if (visitor === kept.visitor) return;
    keep({ visitor });
    cursor = 0;
  }

  function pollAfter(delay: number) {
    clearTimeout(pollTimer);
    if (kept.visitor && !document.hidden) pollTimer = setTimeout(poll, delay, delay);
  }

  async function poll(waited: number) {
    if (exchanges.size) return; // Each send restarts the polling when it ends.
    if (!kept.visitor) return;
    const timer = pollTimer;
    const news = await fetchNews(endpoint, kept.visitor, cursor).catch(() => ({ items: [], after: cursor }));
    if (timer !== pollTimer || exchanges.size) return; // Something newer has taken over.
    if (!news) return adopt(null);
    const fresh = merge(news.items);
    if (waited) fresh.filter((entry) => entry.role !== "user").forEach(announceReply);
    cursor = news.after;
    refresh();
    const slower = Math.min(waited * 1.5, panel.open ? POLL_MS.open : POLL_MS.closed);
    pollAfter(Math.max(POLL_MS.first, fresh.length ? 0 : slower));
  }

  /** Shows each new item before the next one that is known, since history can arrive after a send. */
  function merge(items: Item[]) {
    const fresh: Entry[] = [];
    let next: Entry | undefined;
    for (const item of [...items].reverse()) {
      const known = stored(item.id);
      if (!known && !item.text) continue;
      next = known ?? add(item, next);
      if (!known) fresh.unshift(next);
    }
    // A reply whose stream broke has now arrived this way.
    const answered = entries.slice(
      0,
      entries.findLastIndex((entry) => entry.id && entry.role !== "user") + 1,
    );
    answered.filter((entry) => entry.id).forEach(clearFailure);
    return fresh;
  }

  // Opening, closing and typing.

  function open() {
    // Full screen, the panel is modal, so that focus cannot wander onto the page behind it.
    if (phone.matches) panel.showModal();
    else panel.show();
    fitKeyboard();
    input.focus();
    following = true;
    refresh();
    pollAfter(0);
  }

  function close() {
    panel.close();
    refresh();
    launcher.focus();
  }

  /** An on-screen keyboard shrinks only the visual viewport, and would cover the input. */
  function fitKeyboard() {
    if (!panel.open || !phone.matches || !visualViewport) return;
    const { height, offsetTop, scale } = visualViewport;
    const zoomed = scale > 1.01;
    panel.style.setProperty("--height", zoomed ? "" : `${height}px`);
    panel.style.setProperty("--top", zoomed ? "" : `${offsetTop}px`);
    refresh();
  }

  /** Fits the input to its text, and returns that text if it can be sent. */
  function reviewDraft() {
    const text = input.value.trim();
    const tooLong = [...text].length > MAX_CHARACTERS;
    const warning = tooLong ? t("tooLong", { most: MAX_CHARACTERS }) : "";
    if (limit.textContent !== warning) limit.textContent = warning;
    input.setAttribute("aria-invalid", String(tooLong));
    sender.setAttribute("aria-disabled", String(!text || tooLong));
    input.style.height = "";
    if (input.value) input.style.height = `${input.scrollHeight}px`;
    refresh();
    return tooLong ? "" : text;
  }

  function submit(event: Event) {
    event.preventDefault();
    const text = reviewDraft();
    input.focus();
    if (!text) return;
    input.value = "";
    following = true;
    reviewDraft();
    send(add({ role: "user", text }));
  }

  // Safari ends a composition before the key that ended it arrives, and marks that key only with 229.
  const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

  launcher.addEventListener("click", () => (panel.open ? close() : open()));
  closer.addEventListener("click", close);
  panel.addEventListener("close", refresh); // Android's back gesture closes a modal dialog by itself.
  form.addEventListener("submit", submit);
  input.addEventListener("input", reviewDraft);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !composing(event)) submit(event);
  });
  widget.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && panel.open && !composing(event)) close();
  });
  // The page cannot see that these come from a text field, and would take them for its own shortcuts.
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    panel.addEventListener(type, (event) => event.key === "Escape" || event.stopPropagation());
  }
  log.addEventListener("scroll", () => {
    following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  });
  phone.addEventListener("change", () => {
    if (!panel.open) return;
    panel.close();
    open();
  });
  visualViewport?.addEventListener("resize", fitKeyboard);
  visualViewport?.addEventListener("scroll", fitKeyboard);
  document.addEventListener("visibilitychange", () => {
    refresh();
    pollAfter(0);
  });
  // Another tab has started the conversation, or read it. Writing here in return would echo for ever.
  addEventListener("storage", (event) => {
    if (event.key !== storageKey) return;
    const theirs = recall();
    if (!theirs) return;
    if (theirs.visitor !== kept.visitor) cursor = 0;
    kept.visitor = theirs.visitor;
    if (!panel.open) kept.read = theirs.read;
    pollAfter(0);
  });

  function mount() {
    const host = document.createElement("toolroll-widget");
    const root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet(); // A <style> element would need the page's CSP to allow inline styles.
    sheet.replaceSync(STYLES + palette(color));
    root.adoptedStyleSheets = [sheet];
    root.append(widget);
    document.body.append(host);
    widget.showPopover?.(); // In the top layer, no transform or overflow of the page can move or clip it.
    if (greeting) {
      const { bubble } = add({ role: "assistant", text: greeting });
      if (!script.dataset.greeting) bubble.lang = language;
    }
    reviewDraft();
    pollAfter(0);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
  else mount();
}
