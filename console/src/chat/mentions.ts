// Finding the agents that a text names with @.

export interface Named {
  id: string;
  name: string;
}

export interface Mention {
  /** Where its @ is. */
  at: number;
  /** Several if they share the name. */
  agents: Named[];
}

// Not the @ of an e-mail address or of a URL.
const AT = /(?<=^|[\s([{"'“‘«¿¡,;*])@/gu;
const LONGEST_QUERY = 100;
const WORD = /[\p{L}\p{N}_]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Without case, accents, or the curly apostrophe that phones type. */
const folded = (text: string) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").replace(/\s+/g, " ").toLowerCase();

/** "@Order" is not in "@Orders", "@Order-desk" or "@order.example". */
function endsThere(rest: string) {
  const [next = "", after = ""] = rest;
  return UNSPACED.test(next) || !WORD.test(/[-.]/.test(next) ? after : next);
}

export const hasMentions = (text: string) => text.search(AT) >= 0;

/** The longest name wins. Of names that differ only in case or accents, the one that was spelled does. */
export function mentionsIn(text: string, agents: Named[]): Mention[] {
  const known = agents.map((agent) => ({ agent, name: folded(agent.name.trim()) }));
  const reach = 2 * Math.max(0, ...agents.map(({ name }) => name.length)) + 10;
  return [...text.matchAll(AT)].flatMap(({ index: at }) => {
    const typed = text.slice(at + 1, at + reach).normalize();
    const plain = folded(typed);
    const fitting = known.filter(
      ({ name }) => name && plain.startsWith(name) && endsThere(plain.slice(name.length)),
    );
    const longest = Math.max(...fitting.map(({ name }) => name.length));
    const best = fitting.filter(({ name }) => name.length === longest).map(({ agent }) => agent);
    const spelled = best.filter(({ name }) => typed.startsWith(name.normalize()));
    return best.length ? [{ at, agents: spelled.length ? spelled : best }] : [];
  });
}

/** What to offer for the mention that is being typed at the end of `text`. */
export function completions<Agent extends Named>(text: string, agents: Agent[]) {
  const at = [...text.matchAll(AT)].at(-1)?.index;
  const typed = at === undefined ? "" : text.slice(at + 1);
  if (at === undefined || typed.length > LONGEST_QUERY || /^\s|\n/.test(typed)) return undefined;
  const query = folded(typed);
  const rank = ({ name }: Named) => (folded(name) === query ? 0 : folded(name).startsWith(query) ? 1 : 2);
  const offered = agents.filter(({ name }) => folded(name).includes(query)).sort((a, b) => rank(a) - rank(b));
  // With no match, a space or a whole name means that the sentence has gone on.
  const isOver = !offered.length && (/\s/.test(typed) || mentionsIn(`@${typed}`, agents).length > 0);
  return isOver ? undefined : { at, offered };
}
