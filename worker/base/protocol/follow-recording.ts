import { limits } from "../limits.ts";

type Call = <Result>(tool: string, args: Record<string, unknown>) => Promise<Result>;

interface Status {
  frame: number;
  endFrame: number;
  position: { branch: number };
}

export async function hasStoppingBreakpoints(call: Call): Promise<boolean> {
  type Listed = { breakpoints: { log?: string; unbound?: string }[] };
  const { breakpoints } = await call<Listed>("breakpoint", { op: "list" });
  return breakpoints.some(({ log, unbound }) => !log && !unbound);
}

/**
 * Takes a machine in the past to the end of what was recorded, because playing on from there would start a branch. It
 * returns a result only if a breakpoint or the person stopped it on the way.
 */
export async function followRecording<Hit>(call: Call): Promise<{ hit?: Hit | undefined } | undefined> {
  const canStop = await hasStoppingBreakpoints(call);
  const status = () => call<Status>("host", { op: "status" });
  for (let now = await status(); now.frame < now.endFrame; now = await status()) {
    const maxFrames = Math.min(now.endFrame - now.frame, limits.framesPerCall);
    const { hit, stopped } = await (canStop
      ? call<{ hit?: Hit; stopped?: string }>("breakpoint", { op: "continue", maxFrames })
      : call<{ hit?: Hit; stopped?: string }>("timeline", { op: "seek", branch: now.position.branch }));
    if (hit || stopped === "person") return { hit };
  }
  return undefined;
}
