import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Image } from "../../base/protocol/wire.ts";
import { textOf } from "../../base/text.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import { type HostFunction, scriptApi, whole } from "./api.ts";
import { runInSandbox } from "./sandbox.ts";

const LOG_CHARACTERS = 3500;
const RESULT_CHARACTERS = 4000;

/** Keeps the last lines. */
class Log {
  readonly lines: string[] = [];
  dropped = 0;
  #characters = 0;

  add(text: string): void {
    const line = text.slice(0, LOG_CHARACTERS - 3);
    this.lines.push(line);
    this.#characters += line.length + 3;
    for (; this.#characters > LOG_CHARACTERS; this.dropped++)
      this.#characters -= (this.lines.shift()?.length ?? 0) + 3;
  }
}

export async function runScript(
  { timeline, control, files }: MachineContext,
  args: { code?: string; path?: string; timeBudget?: number },
) {
  exactlyOne(args, ["code", "path"]);
  const code = args.code ?? textOf((await files.read(args.path ?? "", limits.scriptCharacters)).bytes);
  timeline.buttons.releaseUnset();
  const stepper = new Stepper(timeline, control, 0, args.timeBudget);
  const [images, log, notes] = [[] as Image[], new Log(), new Set<string>()];
  /** An error that ends the script even if the script catches it. */
  let fatal: unknown;
  const mustStop = () => fatal !== undefined || stepper.isOutOfTime();
  const guarded =
    (action: HostFunction): HostFunction =>
    (...args) => {
      if (mustStop()) throw new CallError("The script has been stopped.");
      try {
        return action(...args);
      } catch (error) {
        if (!(error instanceof CallError)) fatal = error;
        throw error;
      }
    };
  const functions: Record<string, HostFunction> = {
    ...scriptApi(timeline, images, notes),
    log: (text) => log.add(String(text)),
    step: (frames = 1) => stepper.runAtOnce(whole(frames, "A count of frames", limits.framesPerCall)),
  };
  const ended = await runInSandbox(code, {
    functions: Object.fromEntries(Object.entries(functions).map(([name, action]) => [name, guarded(action)])),
    mustStop,
  });
  if (fatal !== undefined) throw fatal;
  if ("error" in ended && !stepper.stopped) {
    const said = log.lines.length > 0 ? ` Its log ended: ${JSON.stringify(log.lines.slice(-5))}` : "";
    throw new CallError(
      `The script failed at frame ${timeline.frame}, and none of it was applied: ${ended.error}${said}`,
    );
  }
  const json = "json" in ended ? ended.json : "null";
  const isCut = json.length > RESULT_CHARACTERS;
  return {
    result: isCut ? json.slice(0, RESULT_CHARACTERS) : JSON.parse(json),
    truncated: isCut || undefined,
    log: log.lines,
    logLinesDropped: log.dropped || undefined,
    notes: notesIfAny(notes),
    ...stepper.summary,
    images,
  };
}
