// Sending files one after another, with the progress and each refusal to show.

import { useRef, useState } from "preact/hooks";
import { ApiProblem } from "../api/problem";
import type { Schemas } from "../api/types";
import { useLeaveGuard } from "../forms/leaving";
import { Problem } from "../problems/Problem";
import { t } from "./messages";
import { uploadFile } from "./transfer";

export interface UploadOptions {
  replacing?: string;
  /** Asked once a file is chosen and before it is sent, such as to say who is affected. */
  mayUpload?(file: File): Promise<boolean>;
  onUploaded(file: Schemas["FileToUpload"]): unknown;
}

/** One refusal does not stop the other files. */
export function useUploads({ replacing, mayUpload, onUploaded }: UploadOptions) {
  const [sending, setSending] = useState<{ name: string; done: number }>();
  const [refused, setRefused] = useState<unknown[]>([]);
  const queue = useRef<File[]>([]);
  useLeaveGuard(Boolean(sending));

  async function upload(files: File[]) {
    const isUnderWay = queue.current.length > 0;
    queue.current.push(...files);
    if (isUnderWay) return;
    setRefused([]);
    for (const file of queue.current) {
      const onProgress = (done: number) => setSending({ name: file.name, done });
      try {
        if (mayUpload && !(await mayUpload(file))) continue;
        onProgress(0);
        await onUploaded(await uploadFile(file, { replacing, onProgress }));
      } catch (problem) {
        const named =
          problem instanceof ApiProblem &&
          new ApiProblem({ ...problem.body, subject: file.name }, problem.status);
        setRefused((earlier) => [...earlier, named || problem]);
      }
    }
    queue.current = [];
    setSending(undefined);
  }

  const news = (
    <>
      {sending && <progress value={sending.done} aria-label={t("uploading", { name: sending.name })} />}
      {refused.map((problem, at) => (
        <Problem key={at} problem={problem} />
      ))}
    </>
  );
  return { upload, busy: Boolean(sending), news };
}
