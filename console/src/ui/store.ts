// A value that lives outside the components, and that they can follow.

import { useLayoutEffect, useState } from "preact/hooks";

export function store<T>(initial: T) {
  const listeners = new Set<() => void>();
  const self = {
    value: initial,
    listeners,
    set(value: T) {
      self.value = value;
      for (const listener of listeners) listener();
    },
  };
  return self;
}

export function useStore<T>(followed: ReturnType<typeof store<T>>): T {
  const [, redraw] = useState({});
  const drawn = followed.value;
  useLayoutEffect(() => {
    const listener = () => redraw({});
    followed.listeners.add(listener);
    if (followed.value !== drawn) listener();
    return () => void followed.listeners.delete(listener);
  }, [followed]);
  return drawn;
}
