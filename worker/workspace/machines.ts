/** Finds the machine that a call means. */

import { unknownName } from "../base/errors.ts";
import type { MachineSummary, WorkspaceContext } from "./context.ts";

/** The machine with this name or, with no name, the one that the session is bound to. */
export function addressedMachine({ machines }: WorkspaceContext, name?: string): MachineSummary | undefined {
  return machines.list().find(({ machine, bound }) => (name === undefined ? bound : machine === name));
}

/** As `addressedMachine`, but a name that no machine has is an error. */
export function checkedMachine(context: WorkspaceContext, name?: string): MachineSummary | undefined {
  const found = addressedMachine(context, name);
  if (found || name === undefined) return found;
  const names = context.machines.list().map(({ machine }) => machine);
  throw unknownName("machine", name, names, 404);
}
