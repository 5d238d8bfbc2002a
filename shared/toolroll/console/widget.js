/*
 * Toolroll's chat widget.
 *
 *   <script src="BASE/widget.js" data-plan="PLAN" async></script>
 *
 * Optional: data-title, data-greeting, data-color (any CSS colour) and data-identity (signed by your site).
 * A page with a Content-Security-Policy must allow BASE in script-src and connect-src, and nothing else.
 */
(() => {
  "use strict";

  const script = document.currentScript;
  const { plan, identity, color, greeting = "Hello! How can we help?" } = script.dataset;
  const title = script.dataset.title || "Chat with us";
  if (!plan) return console.error("Toolroll: the widget's script tag needs data-plan.");
  const endpoint = new URL(`v1/channels/widget/${encodeURIComponent(plan)}`, script.src).href;

  const MAX_CHARACTERS = 10_000;
  const POLL_MS = { first: 2_000, open: 20_000, closed: 120_000 };
  const SILENCE_MS = 90_000; // The server sends heartbeats, so this much silence is a dead connection.
  const DEFAULT_COLOR = "#2f5bd8";
  const PHONE = "(max-width: 520px), (max-height: 480px)";
  const SPEAKERS = { user: "You", assistant: "Assistant", staff: "Our team", notice: "Notice" };
  const ICONS = {
    chat: "M21 11.5a8.5 8.5 0 0 1-12.4 7.6L3.5 20.5l1.4-5.1A8.5 8.5 0 1 1 21 11.5z",
    close: "M6 6l12 12M18 6L6 18",
    down: "M6 9.5l6 6 6-6",
    send: "M12 19V5M6 11l6-6 6 6",
  };

  // Sizes are in px because rem follows the host page. Inside a shadow root, !important beats the page's own.
  const STYLES = `
    :host { all: initial !important; display: contents !important; }
    :host::before, :host::after { content: none !important; }
    * { box-sizing: border-box; }
    [hidden] { display: none !important; }
    .widget {
      --surface: #fff; --raised: #f1f2f5; --line: #dfe2e8; --ink: #191c22; --muted: #5d6472;
      --danger: #b42318;
      --edge: inset 0 0 0 1px #80808038;
      position: fixed; z-index: 2147483647;
      inset: auto max(20px, env(safe-area-inset-right)) max(20px, env(safe-area-inset-bottom)) auto;
      margin: 0; padding: 0; border: 0; overflow: visible; background: none;
      direction: ltr; color-scheme: light dark; color: var(--ink); -webkit-text-size-adjust: 100%;
      font: 15px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
    }
    @media (prefers-color-scheme: dark) {
      .widget {
        --surface: #191b20; --raised: #292c34; --line: #363a44; --ink: #eceef2; --muted: #a3a9b6;
        --danger: #ff9c92;
      }
    }
    ::backdrop { background: none; }
    svg {
      width: 20px; height: 20px; fill: none;
      stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round;
    }
    button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
    :focus-visible { outline: 2px solid var(--ink); outline-offset: 2px; }
    .round { display: grid; place-items: center; flex: none; width: 36px; height: 36px; border-radius: 50%; }
    .launcher, .send, .user .bubble {
      background: var(--accent); color: var(--on-accent); box-shadow: var(--edge);
    }
    .unseen {
      position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); user-select: none;
    }

    .launcher { position: relative; width: 56px; height: 56px; box-shadow: var(--edge), 0 4px 16px #0003; }
    .launcher:focus-visible { box-shadow: 0 0 0 6px var(--surface); }
    .launcher svg { width: 26px; height: 26px; }
    .launcher[aria-expanded="true"] .icon-chat, .launcher[aria-expanded="false"] .icon-down { display: none; }
    .badge {
      position: absolute; top: -4px; right: -4px; min-width: 22px; padding: 0 5px; border-radius: 11px;
      border: 2px solid var(--surface); background: #d12b1f; color: #fff;
      font-size: 12px; font-weight: 600; line-height: 18px;
    }

    .panel {
      position: absolute; inset: auto 0 70px auto; width: 384px; height: min(620px, 100vh - 110px);
      max-width: none; max-height: none; margin: 0; padding: 0; flex-direction: column; overflow: hidden;
      border: 1px solid var(--line); border-radius: 18px; background: var(--surface); color: inherit;
      box-shadow: 0 16px 48px #0000002b, 0 2px 8px #00000012;
    }
    .panel[open] { display: flex; }
    header {
      display: flex; align-items: center; gap: 11px; padding: 13px 12px 13px 16px;
      border-bottom: 1px solid var(--line);
    }
    .mark {
      width: 32px; height: 32px; background: var(--accent); color: var(--on-accent); box-shadow: var(--edge);
    }
    .mark svg { width: 17px; height: 17px; }
    h2 {
      flex: 1; margin: 0; font-size: 16px; font-weight: 600; overflow: hidden; white-space: nowrap;
      text-overflow: ellipsis;
    }
    .close { color: var(--muted); }
    .close:hover { background: var(--raised); }

    .log {
      position: relative; flex: 1; display: flex; flex-direction: column; gap: 10px; padding: 16px;
      overflow-y: auto; overscroll-behavior: contain; outline-offset: -2px;
      scrollbar-width: thin; scrollbar-color: var(--line) transparent;
    }
    .row { display: flex; flex-direction: column; align-items: flex-start; gap: 3px; }
    .row.user { align-items: flex-end; }
    .user + .user, .staff + .staff { margin-top: -6px; }
    .bubble {
      max-width: 86%; padding: 9px 14px; border-radius: 18px 18px 18px 6px; background: var(--raised);
      white-space: pre-wrap; overflow-wrap: anywhere;
    }
    .user .bubble { border-radius: 18px 18px 6px 18px; }
    .notice .bubble { background: none; border: 1px solid var(--line); color: var(--muted); }
    a { color: inherit; text-underline-offset: 2px; }
    .speaker, .failure, .limit { font-size: 13px; color: var(--muted); }
    .speaker { padding: 0 6px; }
    .staff + .staff .speaker { display: none; }
    .failure, .limit { color: var(--danger); }
    .failure { max-width: 86%; padding: 0 4px; text-align: end; overflow-wrap: anywhere; }
    .retry {
      padding: 4px 0 4px 6px; font-weight: 600; text-decoration: underline; text-underline-offset: 2px;
    }
    .typing { order: 1; }
    .typing .bubble { display: flex; gap: 4px; padding: 17px 15px; }
    .dot { width: 6px; height: 6px; border-radius: 50%; background: var(--muted); }

    .limit { margin: 0; padding: 6px 20px; }
    .limit:empty { padding: 0; }
    form {
      display: flex; align-items: flex-end; gap: 6px; margin: 0 12px 12px; padding: 5px;
      border: 1px solid var(--line); border-radius: 24px;
    }
    form:focus-within { border-color: var(--muted); }
    textarea {
      flex: 1; min-width: 0; max-height: 146px; margin: 0; padding: 7px 4px 7px 11px; border: 0; resize: none;
      background: none; color: inherit; font: inherit; scrollbar-width: thin;
      font-size: 16px; line-height: 22px; /* iOS zooms into anything smaller. */
    }
    textarea:focus-visible { outline: 0; }
    textarea::placeholder { color: var(--muted); opacity: 1; }
    .send[aria-disabled="true"] {
      background: var(--raised); color: var(--muted); box-shadow: none; cursor: default;
    }

    @media ${PHONE} {
      .panel {
        position: fixed; inset: var(--top, 0) 0 auto; width: 100%; height: var(--height, 100dvh);
        padding: env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom)
          env(safe-area-inset-left);
        border: 0; border-radius: 0; box-shadow: none; font-size: 16px;
      }
      .launcher[aria-expanded="true"] { visibility: hidden; }
      header { padding: 8px 8px 8px 16px; }
      form { border-radius: 28px; }
      textarea { padding-block: 11px; }
      .close, .send { width: 44px; height: 44px; }
    }
    @media (prefers-reduced-motion: no-preference) {
      .panel[open] { animation: appear 0.16s ease-out; }
      .dot { animation: pulse 1.2s infinite; }
      .dot:nth-child(2) { animation-delay: 0.15s; }
      .dot:nth-child(3) { animation-delay: 0.3s; }
    }
    @media (forced-colors: active) { .bubble, button, .dot { border: 1px solid; } }
    @media print { .widget { display: none; } }
    @keyframes appear { from { opacity: 0; } }
    @keyframes pulse { 30% { opacity: 0.35; transform: translateY(-3px); } }
  `;

  // What survives a reload: the visitor's token and the last reply read. The messages stay on the server.

  /** A site signs a fresh identity for each page, so only its subject names the person. */
  function subjectOf(token) {
    try {
      const claims = token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
      return JSON.parse(atob(claims)).sub ?? token;
    } catch {
      return token ?? ""; // An identity that cannot be read must not share another's conversation.
    }
  }

  const storageKey = `toolroll:${plan}:${subjectOf(identity)}`;
  const kept = { visitor: null, read: null, ...recall() };

  function recall() {
    try {
      return JSON.parse(localStorage.getItem(storageKey));
    } catch {
      return null;
    }
  }

  function keep(changes) {
    Object.assign(kept, changes);
    try {
      if (kept.visitor) localStorage.setItem(storageKey, JSON.stringify(kept));
      else localStorage.removeItem(storageKey);
    } catch {
      // With storage blocked, the conversation lasts as long as the page.
    }
  }

  // The elements.

  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function icon(name) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const path = document.createElementNS(svg.namespaceURI, "path");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.classList.add(`icon-${name}`);
    path.setAttribute("d", ICONS[name]);
    svg.append(path);
    return svg;
  }

  /** Text nodes, with a link for each http(s) address. A link always shows where it leads. */
  function linked(text) {
    const address = /\b(https?:\/\/[^\s<>"`\p{Cf}\u3000-\u303f\uff00-\uff20]+)/iu;
    return text.split(address).flatMap((part, index) => {
      if (index % 2 === 0) return part;
      // Punctuation at the end belongs to the sentence, unless it closes a bracket of the address.
      const trailing = part.includes("(") ? /[.,;:!?'*\]\u2019\u201d]/ : /[.,;:!?'*\])\u2019\u201d]/;
      let href = part;
      while (trailing.test(href.at(-1))) href = href.slice(0, -1);
      const link = element("a", { href, target: "_blank", rel: "noopener noreferrer nofollow" }, href);
      return link.host ? [link, part.slice(href.length)] : part;
    });
  }

  /** The colour made opaque, and black or white on it: one of the two always has a contrast of 4.5. */
  function palette(wanted) {
    const canvas = element("canvas", { width: 1, height: 1 }).getContext("2d");
    for (const layer of ["#fff", CSS.supports("color", wanted) ? wanted : DEFAULT_COLOR]) {
      canvas.fillStyle = layer;
      canvas.fillRect(0, 0, 1, 1);
    }
    // Browsers that resist fingerprinting add noise to pixels, so read one only when there is no hex form.
    const hex = /^#(..)(..)(..)$/.exec(canvas.fillStyle)?.slice(1);
    const pixel = () => canvas.getImageData(0, 0, 1, 1).data.slice(0, 3);
    const rgb = hex?.map((pair) => parseInt(pair, 16)) ?? [...pixel()];
    const [r, g, b] = rgb.map((c) => (c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    const light = 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.179;
    return `.widget { --accent: rgb(${rgb}); --on-accent: ${light ? "#000" : "#fff"}; }`;
  }

  const phone = matchMedia(PHONE);
  const badge = element("span", { class: "badge", "aria-hidden": true });
  const launcher = element(
    "button",
    { class: "launcher round", "aria-haspopup": "dialog" },
    icon("chat"),
    icon("down"),
    badge,
  );
  const closer = element("button", { class: "close round", "aria-label": "Close chat" }, icon("close"));
  const dots = [1, 2, 3].map(() => element("span", { class: "dot" }));
  const typing = element(
    "div",
    { class: "row typing", role: "img", "aria-label": "Writing a reply" },
    element("div", { class: "bubble" }, ...dots),
  );
  // A live log would be read out at every word of a stream. The announcers speak whole replies instead.
  const log = element(
    "div",
    { class: "log", role: "log", "aria-live": "off", "aria-label": "Conversation", tabindex: 0 },
    typing,
  );
  const [openAnnouncer, closedAnnouncer] = [1, 2].map(() =>
    element("div", { class: "unseen", "aria-live": "polite" }),
  );
  const limit = element("p", { class: "limit", id: "limit", "aria-live": "polite" });
  const input = element("textarea", {
    rows: 1,
    dir: "auto",
    placeholder: "Write a message",
    enterkeyhint: "send",
    "aria-label": "Message",
    "aria-describedby": "limit",
  });
  const sender = element("button", { class: "send round", "aria-label": "Send" }, icon("send"));
  const form = element("form", {}, input, sender);
  const mark = element("span", { class: "mark round" }, icon("chat"));
  const panel = element(
    "dialog",
    { class: "panel", "aria-label": title },
    element("header", {}, mark, element("h2", { dir: "auto" }, title), closer),
    log,
    limit,
    form,
    openAnnouncer,
  );
  const widget = element("div", { class: "widget", popover: "manual" }, launcher, panel, closedAnnouncer);

  // The conversation.

  /** In the order shown. An entry has an `id` once the server has stored it. */
  const entries = [];
  /** The sends that are under way. */
  const exchanges = new Set();
  let following = true;

  const stored = (id) => entries.find((entry) => entry.id === id);
  const replies = () => entries.filter((entry) => entry.id && entry.role !== "user");

  function add({ id, role, text }, before) {
    const speaker = element("span", { class: role === "staff" ? "speaker" : "unseen" }, SPEAKERS[role]);
    const bubble = element("div", { class: "bubble", dir: "auto" }, ...linked(text));
    const entry = { id, role, text, bubble, row: element("div", { class: `row ${role}` }, speaker, bubble) };
    log.insertBefore(entry.row, before?.row ?? typing);
    entries.splice(before ? entries.indexOf(before) : entries.length, 0, entry);
    return entry;
  }

  function rewrite(entry, text) {
    entry.text = text;
    entry.bubble.replaceChildren(...linked(text));
  }

  function remove(entry) {
    if (!entries.includes(entry)) return;
    entries.splice(entries.indexOf(entry), 1);
    entry.row.remove();
  }

  function announce(text) {
    const announcer = panel.open ? openAnnouncer : closedAnnouncer;
    announcer.append(element("p", {}, text));
    if (announcer.childElementCount > 5) announcer.firstChild.remove();
  }

  const announceReply = ({ role, text }) => announce(`${SPEAKERS[role]}: ${text}`);

  /** Brings everything that follows from the conversation up to date. */
  function refresh() {
    const ids = replies().map((entry) => entry.id);
    if (panel.open && !document.hidden && ids.length && kept.read !== ids.at(-1)) keep({ read: ids.at(-1) });
    const unread = ids.length - 1 - ids.indexOf(kept.read);
    badge.hidden = !unread;
    badge.textContent = unread > 9 ? "9+" : unread;
    launcher.setAttribute("aria-label", unread ? `${title}, ${unread} unread` : title);
    launcher.setAttribute("aria-expanded", panel.open);
    typing.hidden = !exchanges.size || [...exchanges].some((exchange) => exchange.answer);
    if (following) log.scrollTop = log.scrollHeight;
  }

  // Sending.

  class Refusal extends Error {}

  /** Settles when the latest send has its token, so that quick messages share one conversation. */
  let turn = Promise.resolve();

  function send(entry) {
    // Unlike randomUUID, this also exists on plain http pages.
    entry.messageId ??= [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16).padStart(8, "0")).join("");
    clearFailure(entry);
    const exchange = { entry, answer: null };
    exchanges.add(exchange);
    refresh();
    turn = turn.then(() => new Promise((release) => deliver(exchange, release).finally(release)));
  }

  async function deliver(exchange, release) {
    const { entry } = exchange;
    const visitor = kept.visitor ?? undefined;
    try {
      for await (const event of post({ text: entry.text, message_id: entry.messageId, visitor, identity })) {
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
      const fault = entry.id ? "The reply was interrupted." : "Not sent.";
      fail(entry, error instanceof Refusal ? error.message : fault);
    } finally {
      remove(exchange.answer);
      exchanges.delete(exchange);
      refresh();
      pollAfter(POLL_MS.first);
    }
  }

  function complete({ answer }, { text, message }) {
    if (!text || (message && stored(message))) return;
    // Quick messages that hit one cap would otherwise each repeat its notice.
    const last = entries.findLast((entry) => entry.id || entry.role !== "assistant");
    if (!message && last.role === "notice" && last.text === text) return;
    const place = entries.includes(answer) ? answer : undefined;
    announceReply(add({ id: message, role: message ? "assistant" : "notice", text }, place));
  }

  /** The server-sent events that answer one message. EventSource cannot POST. */
  async function* post(message) {
    const connection = new AbortController();
    let watchdog;
    const alive = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
    };
    try {
      alive();
      const response = await fetch(endpoint, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(message),
        credentials: "omit",
        signal: connection.signal,
      });
      if (!response.ok) {
        const { detail, field, remedy = "" } = await response.json();
        if (response.status === 429 && detail) throw new Refusal(detail);
        // Any other refusal is for the site's developer to fix.
        console.warn(`Toolroll: ${detail} ${remedy}`);
        if (field === "identity") throw new Refusal("Your session has expired. Please reload the page.");
        return;
      }
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let chunk; !(chunk = await reader.read()).done; ) {
        alive();
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
      }
    } finally {
      clearTimeout(watchdog);
    }
  }

  function fail(entry, reason) {
    const retry = element("button", { class: "retry" }, "Try again");
    retry.addEventListener("click", () => send(entry));
    const explanation = element("span", { dir: "auto" }, reason);
    entry.failure = element("div", { class: "failure" }, explanation, " ", retry);
    entry.row.append(entry.failure);
    announce(reason);
  }

  function clearFailure(entry) {
    if (entry.failure?.matches(":focus-within")) input.focus();
    entry.failure?.remove();
    entry.failure = null;
  }

  // Polling, for the history and for what a person writes later.

  let cursor = 0;
  let pollTimer;

  /** A new token may name another chat, in which the old cursor means nothing. */
  function adopt(visitor) {
    if (visitor === kept.visitor) return;
    keep({ visitor });
    cursor = 0;
  }

  function pollAfter(delay) {
    clearTimeout(pollTimer);
    if (kept.visitor && !document.hidden) pollTimer = setTimeout(poll, delay, delay);
  }

  async function poll(waited) {
    if (exchanges.size) return; // Each send restarts the polling when it ends.
    const timer = pollTimer;
    const news = await fetchNews(kept.visitor, cursor).catch(() => ({ items: [], after: cursor }));
    if (timer !== pollTimer || exchanges.size) return; // Something newer has taken over.
    if (!news) return adopt(null);
    const fresh = merge(news.items);
    if (waited) fresh.filter((entry) => entry.role !== "user").forEach(announceReply);
    cursor = news.after;
    refresh();
    const slower = Math.min(waited * 1.5, panel.open ? POLL_MS.open : POLL_MS.closed);
    pollAfter(Math.max(POLL_MS.first, fresh.length ? 0 : slower));
  }

  /** Every message past the cursor, or null when the token is no longer valid. */
  async function fetchNews(visitor, after) {
    const items = [];
    for (let more = true; more; ) {
      const response = await fetch(`${endpoint}?${new URLSearchParams({ visitor, after })}`, {
        credentials: "omit",
        cache: "no-store",
        signal: AbortSignal.timeout(SILENCE_MS),
      });
      if (response.status === 404) return null;
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      const page = await response.json();
      items.push(...page.items);
      ({ after, more } = page);
    }
    return { items, after };
  }

  /** Shows each new item before the next one that is known, since history can arrive after a send. */
  function merge(items) {
    const fresh = [];
    let next;
    for (const item of [...items].reverse()) {
      const known = stored(item.id);
      if (!known && !item.text) continue;
      next = known ?? add(item, next);
      if (!known) fresh.unshift(next);
    }
    // A reply whose stream broke has now arrived this way.
    const answered = entries.slice(0, entries.indexOf(replies().at(-1)) + 1);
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
    if (!panel.open || !phone.matches) return;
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
    const most = MAX_CHARACTERS.toLocaleString("en");
    const warning = tooLong ? `Please shorten this to ${most} characters.` : "";
    if (limit.textContent !== warning) limit.textContent = warning;
    input.setAttribute("aria-invalid", tooLong);
    sender.setAttribute("aria-disabled", !text || tooLong);
    input.style.height = "";
    if (input.value) input.style.height = `${input.scrollHeight}px`;
    refresh();
    return tooLong ? "" : text;
  }

  function submit(event) {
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
  const composing = (event) => event.isComposing || event.keyCode === 229;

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
  for (const type of ["keydown", "keypress", "keyup"]) {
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
  visualViewport.addEventListener("resize", fitKeyboard);
  visualViewport.addEventListener("scroll", fitKeyboard);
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
    const host = element("toolroll-widget");
    const root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet(); // A <style> element would need the page's CSP to allow inline styles.
    sheet.replaceSync(STYLES + palette(color));
    root.adoptedStyleSheets = [sheet];
    root.append(widget);
    document.body.append(host);
    widget.showPopover?.(); // In the top layer, no transform or overflow of the page can move or clip it.
    if (greeting) add({ role: "assistant", text: greeting });
    reviewDraft();
    pollAfter(0);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
  else mount();
})();
