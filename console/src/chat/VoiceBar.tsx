// A voice message that is being recorded, or waits to be sent.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { t } from "./messages";
import type { ComposerState } from "./useComposer";
import { LONGEST_MINUTES, type Recorder } from "./useRecorder";

function Clock({ since }: { since: number }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.floor((Date.now() - since) / 1000)), 250);
    return () => clearInterval(timer);
  }, [since]);
  return (
    <span role="timer" class="muted">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")} / {LONGEST_MINUTES}:00
    </span>
  );
}

interface Props {
  recorder: Recorder;
  composer: ComposerState;
  isBusy: boolean;
}

export function VoiceBar({ recorder, composer, isBusy }: Props) {
  const { since = 0, file } = recorder.state ?? {};
  const bar = useRef<HTMLDivElement>(null);
  const src = useMemo(() => file && URL.createObjectURL(file), [file]);
  useEffect(() => (src ? () => URL.revokeObjectURL(src) : undefined), [src]);
  useLayoutEffect(() => bar.current?.querySelector<HTMLElement>(".primary")?.focus(), []);

  function close() {
    recorder.discard();
    composer.input.current?.focus();
  }

  return (
    <div class="actions voice" ref={bar}>
      <span role="status" class={file ? undefined : "recording"}>
        {t(file ? "recordingEnded" : "recording")}
      </span>
      {/* biome-ignore lint/a11y/useMediaCaption: It is what the person has just said. */}
      {src ? <audio src={src} controls aria-label={t("voiceMessage")} /> : <Clock since={since} />}
      <span class="sending">
        <Button
          label={t("cancel")}
          name={t("cancelRecording")}
          unavailable={composer.isSending}
          onClick={close}
        />
        <Button
          label={t("sendRecording")}
          look="primary"
          unavailable={isBusy}
          onClick={async () => (await composer.sendAudio(recorder.upload)) && close()}
        />
      </span>
    </div>
  );
}
