// Recording a voice message.

import { useEffect, useRef, useState } from "preact/hooks";
import { uploadFile } from "../files/transfer";
import { useLeaveGuard } from "../forms/leaving";
import { models } from "../shell/session";

export const LONGEST_MINUTES = 10;

// A transcriber knows a container by its file name. Safari records only the second.
const CONTAINERS = [
  ["audio/webm", "webm"],
  ["audio/mp4", "m4a"],
  ["audio/ogg", "ogg"],
] as const;

type Fault = "noVoice" | "cannotRecord" | "microphoneRefused" | "noMicrophone";

interface Recording {
  recorder: MediaRecorder;
  file: Promise<File>;
  uploaded?: string;
}

export function useRecorder() {
  // `file` is there once the recording has ended. It is kept until it is sent or discarded.
  const [state, setState] = useState<{ since: number; file?: File }>();
  const [fault, setFault] = useState<Fault>();
  const current = useRef<Recording | undefined>(undefined);
  const isGone = useRef(false);
  useLeaveGuard(Boolean(state));

  function discard() {
    current.current?.recorder.stop();
    current.current = undefined;
    setState(undefined);
  }
  useEffect(
    () => () => {
      isGone.current = true;
      discard();
    },
    [],
  );

  async function start() {
    setFault(undefined);
    if (!models().some(({ kind }) => kind === "transcription")) return setFault("noVoice");
    const container = CONTAINERS.find(([type]) => globalThis.MediaRecorder?.isTypeSupported(type));
    if (!container || !navigator.mediaDevices) return setFault("cannotRecord");
    const stream = await navigator.mediaDevices
      .getUserMedia({ audio: true })
      .catch(({ name }) => setFault(name === "NotAllowedError" ? "microphoneRefused" : "noMicrophone"));
    if (!stream) return;
    const release = () => {
      for (const track of stream.getTracks()) track.stop();
    };
    if (isGone.current) return release();

    const [mimeType, extension] = container;
    const recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: 48_000 });
    const limit = setTimeout(() => recorder.stop(), LONGEST_MINUTES * 60_000);
    const since = Date.now();
    // It also ends by itself: at the limit, and when the microphone is unplugged.
    const file = new Promise<File>((resolve) => {
      recorder.ondataavailable = ({ data }) => {
        clearTimeout(limit);
        release();
        const file = new File([data], `voice-message.${extension}`, { type: mimeType });
        if (current.current?.recorder === recorder) setState({ since, file });
        resolve(file);
      };
    });
    current.current = { recorder, file };
    recorder.start();
    setState({ since });
  }

  /** Ends the recording, and returns its file's id. Sent again, it is the same file, and so the same turn. */
  async function upload() {
    const recording = current.current as Recording;
    recording.recorder.stop();
    recording.uploaded ??= (await uploadFile(await recording.file)).id;
    return recording.uploaded;
  }

  return { state, fault, start, discard, upload };
}

export type Recorder = ReturnType<typeof useRecorder>;
