import type { Progress, Role } from "../../worker/base/protocol/wire.ts";

export interface Caller {
  session: string;
  role: Role;
  directory?: string | undefined;
  token?: string | undefined;
}

export interface CallHooks {
  signal?: AbortSignal;
  progress?: ((progress: Progress) => void) | undefined;
}
