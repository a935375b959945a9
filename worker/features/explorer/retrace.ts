import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { CodeWatch, Ran } from "./code-watch.ts";
import type { Drive } from "./drive.ts";
import type { Input } from "./input.ts";

const LAST_INSTRUCTIONS = 12;

/** An instruction of a drive, by its index in its frame. */
export interface Step {
  frame: number;
  instruction: number;
}

/** Plays until the input ends or a frame fails. Gives the `latest` steps before that, and what `ran` at those `wanted`. */
export async function retrace(
  drive: Drive,
  input: Input,
  wanted: Step[],
  onFailure: (error: unknown) => unknown,
): Promise<{ latest: Step[]; ran: Ran[] }> {
  const code = drive.code as CodeWatch;
  const ran: Ran[] = [];
  const run = (cpu: Stopped) => void ran.push(code.describe(cpu));
  let latest: Step[] = [];
  code.callbacks = () =>
    wanted.filter(({ frame }) => frame === drive.framesRun).map((step) => ({ ...step, run }));
  let frame = 0;
  const noteLatest = () => {
    const count = code.crash ? code.crash.instruction + 1 : code.tracer.count;
    for (let instruction = Math.max(0, count - LAST_INSTRUCTIONS); instruction < count; instruction++)
      latest.push({ frame, instruction });
    latest = latest.slice(-LAST_INSTRUCTIONS);
    frame++;
  };
  await drive.play(input, noteLatest).catch((error) => {
    onFailure(error);
    noteLatest();
  });
  return { latest, ran };
}
