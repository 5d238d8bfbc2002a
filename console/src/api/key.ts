// The API key, which lasts as long as the tab.

import type { ApiProblem } from "./problem";

const KEY = "toolroll.key";

export const apiKey = () => sessionStorage.getItem(KEY);
export const keepKey = (value: string) => sessionStorage.setItem(KEY, value);
export const forgetKey = () => sessionStorage.removeItem(KEY);

/** Told when the server no longer accepts the key. */
export const onKeyRefused = new Set<(problem: ApiProblem) => void>();
