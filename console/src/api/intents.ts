// One Idempotency-Key for one intent, until the server has done it. A reload keeps it.

export interface Intent {
  key: string;
  /** From now on, the same request is a new intent. */
  done(): void;
}

/** A failure keeps the key: a refusal changed nothing, and after any other the work may have been done. */
export async function intentOf(...request: unknown[]): Promise<Intent> {
  // A digest, because a body may hold a secret.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(request)));
  const slot = `toolroll.intent.${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
  const key = sessionStorage.getItem(slot) ?? crypto.randomUUID();
  sessionStorage.setItem(slot, key);
  return { key, done: () => sessionStorage.removeItem(slot) };
}
