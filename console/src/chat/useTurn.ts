// The turn that is going on, whether this tab started it or found it in the stored chat.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { post } from "../api/client";
import { followRun, startRun } from "../api/runs";
import type { RunEvent, Schemas } from "../api/types";
import type { Message, ThreadLoad } from "./useThread";

export type Request = Partial<Schemas["RunRequest"]>;

export interface LiveTurn {
  run: string;
  /** Shown until the stored question has been read. */
  question?: string;
  handedTo?: string;
  calls: Schemas["ToolCall"][];
  text: string;
  phase: "preparing" | "thinking" | "writing" | "ended";
}

export interface Sending {
  request: Request;
  /** The words to show at once. */
  question: string;
  /** Tells this message apart from an earlier one with the same words. */
  intent: unknown;
  /** Called once the server has the message. */
  onAccepted(chat: string): void;
}

function advanced(turn: LiveTurn, event: RunEvent): LiveTurn {
  switch (event.type) {
    case "preparing_tools":
      return turn;
    case "handoff":
      return { ...turn, handedTo: event.name };
    case "tool_running":
      return { ...turn, calls: [...turn.calls, event] };
    case "tool_finished": {
      const { call_id, output } = event;
      const calls = turn.calls.map((call) => (call.call_id === call_id ? { ...call, output } : call));
      return { ...turn, calls, phase: "thinking" };
    }
    case "streaming_results":
      return { ...turn, phase: "writing" };
    case "text_delta":
      return { ...turn, text: turn.text + event.text, phase: "writing" };
    default:
      return { ...turn, phase: "ended" };
  }
}

const hasEnded = (messages: Message[], run: string) =>
  messages.some(
    (message) =>
      message.run === run &&
      (message.role === "assistant" || (message.outcome && message.outcome.status !== "running")),
  );

export function useTurn(thread: ThreadLoad) {
  const [streamed, setStreamed] = useState<LiveTurn>();
  const leaving = useMemo(() => new AbortController(), []);
  const reading = useRef<object | undefined>(undefined);
  const reload = useRef(thread.reload);
  reload.current = thread.reload;
  useEffect(() => () => leaving.abort(), []);

  const messages = thread.data?.messages ?? [];
  const question = messages.findLast(({ role }) => role === "user");
  const found = question?.outcome?.status === "running" ? question : undefined;

  /** Throws only if the run was never heard of. A stream that is lost later is found again in the chat. */
  async function read(events: AsyncGenerator<RunEvent>, sending?: Sending) {
    reading.current = events;
    let turn: LiveTurn | undefined;
    try {
      for await (const event of events) {
        if (reading.current !== events) return;
        if (event.type === "preparing_tools") {
          turn = { run: event.run, question: sending?.question, calls: [], text: "", phase: "preparing" };
          sending?.onAccepted(event.chat);
        }
        turn &&= advanced(turn, event);
        setStreamed(turn);
      }
    } catch (problem) {
      if (!turn) throw problem;
    } finally {
      if (reading.current === events) reading.current = undefined;
      // A refusal may mean that another turn has the chat. After a failure to follow, the poll is soon enough.
      if (!leaving.signal.aborted && (turn || sending)) reload.current();
    }
  }

  // Each reading of the chat is another chance to follow. Meanwhile the stored outcome is shown.
  useEffect(() => {
    if (!found?.run || reading.current || thread.data?.chat.via) return;
    if (streamed?.run === found.run && streamed.phase === "ended") return;
    read(followRun(found.run, leaving.signal)).catch(() => {});
  }, [thread.data]);

  const live: LiveTurn | undefined =
    streamed && !hasEnded(messages, streamed.run)
      ? streamed
      : found?.run && found.outcome
        ? { run: found.run, calls: found.outcome.tool_calls, text: found.outcome.output, phase: "thinking" }
        : undefined;
  const running = live && live.phase !== "ended" ? live.run : undefined;

  return {
    live,
    running,
    /** Settles when the turn ends. If it throws, the same may be sent again, and runs once. */
    send: (sending: Sending) => read(startRun(sending.request, leaving.signal, sending.intent), sending),
    async stop() {
      if (running) await post(`runs/${running}/cancel`);
      await reload.current();
    },
  };
}

export type Turn = ReturnType<typeof useTurn>;
