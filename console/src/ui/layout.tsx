// The pieces that every page is made of.

import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

type Children = ComponentChildren;
export type Tone = "good" | "accent" | "warn" | "bad";

export const Page = ({ children }: { children: Children }) => <div class="page">{children}</div>;

export function useTitle(title: string) {
  useLayoutEffect(() => {
    document.title = `${title} · Toolroll`;
    return () => {
      document.title = "Toolroll";
    };
  }, [title]);
}

/** It also names the browser's tab. The children are its buttons. */
export function Heading({
  title,
  text,
  picture,
  children,
}: {
  title: string;
  text?: Children;
  picture?: Children;
  children?: Children;
}) {
  useTitle(title);
  return (
    <header class="heading">
      {picture}
      <div class="grow">
        <h1>{title}</h1>
        {text && <p class="muted">{text}</p>}
      </div>
      <div class="actions">{children}</div>
    </header>
  );
}

export const Card = ({
  title,
  hint,
  action,
  children,
}: {
  title: string;
  hint?: Children;
  action?: Children;
  children?: Children;
}) => (
  <section class="card" aria-label={title}>
    <header>
      <div class="grow">
        <h2>{title}</h2>
        {hint && <p class="muted">{hint}</p>}
      </div>
      {action}
    </header>
    {children}
  </section>
);

export const Badge = ({ tone, icon, children }: { tone?: Tone; icon?: IconName; children: Children }) => (
  <span class={`badge ${tone ?? ""}`}>
    {icon && <Icon name={icon} />}
    {children}
  </span>
);

export const Tile = ({ icon, tone }: { icon: IconName; tone?: Tone }) => (
  <span class={`tile ${tone ?? ""}`}>
    <Icon name={icon} />
  </span>
);

export const Notice = ({ tone, children }: { tone: Tone; children: Children }) => (
  <div class={`notice ${tone}`}>
    <Icon name="alert" />
    <div class="grow">{children}</div>
  </div>
);

export const Empty = ({
  icon,
  title,
  text,
  children,
}: {
  icon: IconName;
  title: string;
  text?: Children;
  children?: Children;
}) => (
  <div class="empty">
    <Tile icon={icon} />
    <h3>{title}</h3>
    <p class="muted">{text}</p>
    {children}
  </div>
);

/** The children go at its end. A link cannot hold a button, so that goes `beside` it. */
export function Row({
  href,
  picture,
  title,
  text,
  beside,
  children,
}: {
  href?: string;
  beside?: Children;
  picture?: Children;
  title: Children;
  text?: Children;
  children?: Children;
}) {
  const parts = (
    <>
      {picture}
      <div class="grow">
        <div class="title">{title}</div>
        {text && <div class={href ? "muted clipped" : "muted"}>{text}</div>}
      </div>
      <div class="aside">{children}</div>
    </>
  );
  return (
    <li class={beside ? "with-button" : undefined}>
      {href ? (
        <a class="row" href={href}>
          {parts}
        </a>
      ) : (
        <div class="row">{parts}</div>
      )}
      {beside}
    </li>
  );
}

/** A pair with no value is left out. */
export const Facts = ({ pairs }: { pairs: [name: string, value: Children][] }) => (
  <dl class="facts">
    {pairs
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
  </dl>
);

export const Tabs = ({
  label,
  links,
}: {
  label: string;
  links: { href: string; text: string; current: boolean }[];
}) => (
  <nav class="tabs" aria-label={label}>
    {links.map(({ href, text, current }) => (
      <a key={href} href={href} aria-current={current ? "page" : undefined}>
        {text}
      </a>
    ))}
  </nav>
);

/** Its children are drawn, and so loaded, when it is first opened. */
export function Disclosure({ label, children }: { label: Children; children: Children }) {
  const [opened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary>{label}</summary>
      {opened && children}
    </details>
  );
}
