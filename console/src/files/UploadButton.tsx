import { useRef, useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { useLeaveGuard } from "../forms/leaving";
import { Problem } from "../problems/Problem";
import { Button, type ButtonProps } from "../ui/Button";
import { t } from "./messages";
import { uploadFile } from "./transfer";

interface Props extends Omit<ButtonProps, "onClick"> {
  multiple?: boolean;
  replacing?: string;
  /** Asked once a file is chosen and before it is sent, such as to say who is affected. */
  mayUpload?(file: File): Promise<boolean>;
  onUploaded(file: Schemas["FileToUpload"]): unknown;
}

/** It shows the progress, and each file that was refused. One refusal does not stop the other files. */
export function UploadButton({ multiple, replacing, mayUpload, onUploaded, ...button }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [sending, setSending] = useState<{ name: string; done: number }>();
  const [refused, setRefused] = useState<{ name: string; problem: unknown }[]>([]);
  useLeaveGuard(Boolean(sending));

  async function upload({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    setRefused([]);
    for (const file of files) {
      const onProgress = (done: number) => setSending({ name: file.name, done });
      try {
        if (mayUpload && !(await mayUpload(file))) continue;
        onProgress(0);
        await onUploaded(await uploadFile(file, { replacing, onProgress }));
      } catch (problem) {
        setRefused((earlier) => [...earlier, { name: file.name, problem }]);
      }
    }
    setSending(undefined);
  }

  return (
    <>
      <Button {...button} busy={Boolean(sending)} onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden multiple={multiple} onChange={upload} />
      {sending && <progress value={sending.done} aria-label={t("uploading", { name: sending.name })} />}
      {refused.map(({ name, problem }) => (
        <Problem key={name} problem={problem} />
      ))}
    </>
  );
}
