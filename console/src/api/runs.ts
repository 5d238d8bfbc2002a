// A run's events, each once and in order, however often the connection is cut.

import { EventSourceParserStream } from "eventsource-parser/stream";
import { send } from "./client";
import { intentOf } from "./intents";
import { ApiProblem, unreachable } from "./problem";
import type { RunEvent, Schemas } from "./types";

const PAUSES_MS = [250, 1000, 2000, 4000, 8000];
const SILENCE_MS = 45_000; // The server sends a heartbeat every ten seconds.

/** Ends quietly when the connection is cut or falls silent. */
async function* eventsOf({ body }: Response, heard = () => {}) {
  if (!body) return;
  let watchdog: number | undefined;
  const hangUp = () => void reader.cancel().catch(() => {});
  const watch = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(hangUp, SILENCE_MS);
  };
  const alive = () => {
    watch();
    heard();
  };
  const reader = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onComment: alive }))
    .getReader();
  try {
    for (watch(); ; ) {
      const next = await reader.read().catch(() => null);
      if (!next || next.done) return;
      alive();
      yield { id: next.value.id, event: JSON.parse(next.value.data) as RunEvent };
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}

const isLast = ({ type }: RunEvent) => type === "completed" || type === "failed";
const mayPass = (error: unknown) =>
  error instanceof ApiProblem && (error.status === 0 || error.status === 429 || error.status >= 500);

/** From its start, or after an event's id. Aborting stops the reading, not the run, and throws nothing. */
export async function* followRun(run: string, signal?: AbortSignal, after = "0"): AsyncGenerator<RunEvent> {
  const tries = { failed: 0 };
  while (!signal?.aborted) {
    try {
      const response = await send("GET", `runs/${run}/events`, {
        headers: { "Last-Event-ID": after },
        signal,
      });
      for await (const { id, event } of eventsOf(response, () => Object.assign(tries, { failed: 0 }))) {
        after = id ?? after;
        yield event;
        if (isLast(event)) return;
      }
    } catch (error) {
      if (!signal?.aborted && !mayPass(error)) throw error;
    }
    if (signal?.aborted) return;
    const pause = PAUSES_MS[tries.failed++];
    if (pause === undefined) throw unreachable();
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/**
 * If it throws before its first event, the same request may be sent again, and runs once.
 * `occasion` tells apart two requests that look the same.
 */
export async function* startRun(
  request: Partial<Schemas["RunRequest"]>,
  signal?: AbortSignal,
  occasion?: unknown,
): AsyncGenerator<RunEvent> {
  const body = { ...request, stream: true };
  const intent = await intentOf("runs", body, occasion);
  let run: string | undefined;
  let after: string | undefined;
  try {
    const response = await send("POST", "runs", { body, headers: { "Idempotency-Key": intent.key }, signal });
    for await (const { id, event } of eventsOf(response)) {
      if (after === undefined) intent.done();
      if (event.type === "preparing_tools") run = event.run;
      after = id ?? after;
      yield event;
      if (isLast(event)) return;
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
  if (signal?.aborted) return;
  if (!run) throw unreachable();
  yield* followRun(run, signal, after);
}
