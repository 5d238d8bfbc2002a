// Markdown as nodes. HTML in it stays text, and an image becomes a link, so that it loads nothing.

import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { CodeBlock } from "./text";

const DEEPEST = 100;
const isSafe = (url: string) => /^(https?:\/\/|mailto:)/i.test(url);
const parser = MarkdownIt({ linkify: true, maxNesting: DEEPEST });
parser.validateLink = isSafe;
parser.linkify.set({ fuzzyLink: false }); // "notes.md" is a file, not a site in Moldova.

/** Any other kind of address is not made a link. */
export const ExternalLink = ({ url, children }: { url: string; children: ComponentChildren }) =>
  isSafe(url) ? (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

function container(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.hidden) return children;
  switch (token.tag) {
    case "a":
      return <ExternalLink url={attribute(token, "href")}>{children}</ExternalLink>;
    case "ol":
      return <ol start={Number(attribute(token, "start") || 1)}>{children}</ol>;
    case "table":
      return (
        <div class="scrolls" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case "th":
    case "td":
      return h(token.tag, { class: /right|center/.exec(attribute(token, "style"))?.[0] }, children);
    default:
      // The page has the first two levels of heading.
      return h(
        token.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(6, Number(level) + 2)}`),
        null,
        children,
      );
  }
}

function leaf(token: Token, inLink: boolean): ComponentChildren {
  switch (token.type) {
    case "inline":
      return nodesOf(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <CodeBlock text={token.content.replace(/\n$/, "")} />;
    case "softbreak":
      return "\n";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image": {
      const url = attribute(token, "src");
      return inLink ? token.content || url : <ExternalLink url={url}>{token.content || url}</ExternalLink>;
    }
    default:
      return token.content;
  }
}

function nodesOf(tokens: Token[]): ComponentChildren[] {
  const open: { token: Token; siblings: ComponentChildren[] }[] = [];
  let nodes: ComponentChildren[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 && open.pop();
    if (closed) {
      closed.siblings.push(container(closed.token, nodes));
      nodes = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: nodes });
      nodes = [];
    } else {
      nodes.push(leaf(token, token.type === "image" && open.some((each) => each.token.tag === "a")));
    }
  }
  return nodes;
}

const isTooDeep = (token: Token): boolean =>
  token.level >= DEEPEST - 1 || Boolean(token.children?.some(isTooDeep));

export function Markdown({ text }: { text: string }) {
  const nodes = useMemo(() => {
    const tokens = parser.parse(text, {});
    // The parser drops what is nested more deeply, so such a text is shown as it was written.
    return tokens.some(isTooDeep) ? <p>{text}</p> : nodesOf(tokens);
  }, [text]);
  return <div class="markdown">{nodes}</div>;
}
