// Signing in, and then the shell.

import { apiKey, forgetKey, keepKey, onKeyRefused } from "../api/key";
import { hasStatus } from "../api/problem";
import { Form } from "../forms/Form";
import { language } from "../i18n/language";
import { Problem } from "../problems/Problem";
import { closeDialogs, Dialogs } from "../ui/Dialog";
import { useTitle } from "../ui/layout";
import { Failed, Loading } from "../ui/loading";
import { store, useStore } from "../ui/store";
import { Toasts } from "../ui/toasts";
import { t } from "./messages";
import { Brand, LanguageChoice } from "./parts";
import { startRouter, takeKeyFromLink } from "./router";
import { Shell } from "./Shell";
import { loadSession, session } from "./session";

/** Why nobody is signed in: a kept key is being tried, or it failed. */
const entry = store<{ trying?: boolean; problem?: unknown }>({});

async function resume(key: string | null) {
  session.set(null);
  entry.set({ trying: Boolean(key) });
  if (!key) return;
  keepKey(key);
  await loadSession().catch((problem) => entry.set({ problem }));
}

export function start() {
  // Drafts stay, for when the same person signs in again.
  onKeyRefused.add((problem) => {
    forgetKey();
    if (!session.value) return;
    closeDialogs();
    entry.set({ problem });
    session.set(null);
  });
  startRouter(resume);
  resume(takeKeyFromLink() ?? apiKey());
}

function SignInPage({ problem }: { problem: unknown }) {
  useTitle(t("signIn"));
  function signIn(key: string) {
    entry.set({});
    keepKey(key);
    return loadSession();
  }
  return (
    <main class="sign-in">
      <div class="card">
        <Brand />
        <h1>{t("signIn")}</h1>
        {hasStatus(problem, 401, 403) ? (
          <Problem problem={problem} />
        ) : (
          <Failed problem={problem} retry={() => resume(apiKey())} />
        )}
        <Form
          draft={null}
          fields={[{ name: "key", label: t("apiKey"), kind: "password", hint: t("apiKeyHint") }]}
          verb={t("signIn")}
          save={({ key }) => signIn(String(key ?? ""))}
        />
        <LanguageChoice />
      </div>
    </main>
  );
}

export function App() {
  useStore(language); // Everything below is drawn again in the new language, and keeps its state.
  const signedIn = useStore(session);
  const { trying, problem } = useStore(entry);
  return (
    <>
      {signedIn ? <Shell /> : trying ? <Loading /> : <SignInPage problem={problem} />}
      <Dialogs />
      <Toasts />
    </>
  );
}
