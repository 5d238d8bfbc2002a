// What a request throws.

export interface Fault {
  code?: string;
  params?: Record<string, unknown>;
  field?: string | null;
  detail?: string;
  remedy?: string;
  needed_by?: { id: string; name: string }[];
}

/** A refusal: the server's, or the console's own with status 0. `body` has extensions such as `line`. */
export class ApiProblem extends Error {
  constructor(
    readonly body: Fault & { errors?: Fault[]; [extension: string]: unknown },
    readonly status = 0,
  ) {
    super(body.detail ?? body.code);
  }

  get code() {
    return this.body.code;
  }

  /** Each thing that is wrong. Only a 422 has several. */
  get faults(): Fault[] {
    const { errors, field, detail } = this.body;
    return errors?.length ? errors : [{ ...this.body, detail: detail?.replace(`${field}: `, "") }];
  }
}

/** The person backed out of a question. Buttons and forms show nothing for it. */
export class Cancelled extends Error {}

export const unreachable = () => new ApiProblem({ code: "unreachable" });
export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiProblem =>
  error instanceof ApiProblem && statuses.includes(error.status);
