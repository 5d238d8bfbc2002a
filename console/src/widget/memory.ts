// What survives a reload: the visitor's token and the last reply read. The messages stay on the server.
// A signed-in visitor's token is not stored: the browser may be shared, and their identity gets another.

interface Kept {
  visitor: string | null;
  read: string | null;
}

/** A site signs a fresh identity for each page, so only its subject names the person. */
function subjectOf(token = ""): string {
  try {
    const claims = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return JSON.parse(atob(claims)).sub ?? token;
  } catch {
    return token; // An identity that cannot be read must not share another's conversation.
  }
}

export function memoryOf(plan: string, identity?: string) {
  const storageKey = `toolroll:${plan}:${subjectOf(identity)}`;
  const kept: Kept = { visitor: null, read: null, ...recall() };

  function recall(): Partial<Kept> | null {
    try {
      const found = JSON.parse(localStorage.getItem(storageKey) ?? "null");
      return found && identity ? { read: found.read } : found;
    } catch {
      return null;
    }
  }

  function keep(changes: Partial<Kept>) {
    Object.assign(kept, changes);
    try {
      if (kept.visitor)
        localStorage.setItem(storageKey, JSON.stringify(identity ? { read: kept.read } : kept));
      else localStorage.removeItem(storageKey);
    } catch {
      // With storage blocked, the conversation lasts as long as the page.
    }
  }

  return { storageKey, kept, recall, keep };
}
