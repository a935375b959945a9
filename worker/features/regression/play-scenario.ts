import { CallError, quote } from "../../base/errors.ts";
import { resolveAddress, splitAddress } from "../../base/expressions/address.ts";
import { compileValue, type Evaluator } from "../../base/expressions/compile.ts";
import { looksBack } from "../../base/expressions/terms.ts";
import type { Span } from "../../base/memory/bus.ts";
import { editRom } from "../../engine/emulator/rom-edits.ts";
import { decodeState } from "../../engine/journal/state-file.ts";
import { otherVersionNotes } from "../../engine/saves/named-states.ts";
import { planPokes } from "../../engine/timeline/poke.ts";
import { addressOn, scopeOf } from "../../engine/timeline/scope.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";
import type { CheatList } from "../cheats/cheat-list.ts";
import type { Checker } from "./checker.ts";
import type { Step, StepOf } from "./format.ts";
import { within } from "./parse.ts";
import type { Playback } from "./playback.ts";

const TAP_FRAMES = 4;

/** The files that a scenario names, by its paths for them. A picture may be missing. */
export type Companions = Map<string, Uint8Array>;

/** Yields for each frame that it wants run, and is then told whether the game read a controller in it. */
export type FrameRequests<Result = void> = Generator<void, Result, boolean>;

/** Returns false if the steps after it make no sense any more. */
type Running = () => FrameRequests<boolean>;
type Action = { run: Running } | { act(): void };

/** Turns steps into actions, so that every name and expression is checked before the first frame runs. */
class Planner {
  /**
   * The expectations since the latest step that runs frames which use `prev` or `changed`, and so must see each frame.
   */
  #lookingBack: Evaluator[] = [];

  constructor(
    private readonly playback: Playback,
    private readonly checker: Checker,
    private readonly companions: Companions,
    private readonly cheats: CheatList,
  ) {}

  plan(step: Step): Action {
    const { playback, checker, companions } = this;
    if ("frames" in step) return { run: this.#running(step, step.frames) };
    if ("until" in step) return { run: this.#waiting(step) };
    if ("responds" in step) {
      const message = `The game read no controller for ${step.responds} frames: it hangs, or its CPU is jammed.`;
      const missed = () => checker.fail({ kind: "hang", message, note: step.note });
      return { run: this.#running(step, step.responds, { isMet: (polled) => polled, missed }) };
    }
    if ("moves" in step) return { run: this.#tapping(step) };
    if ("expect" in step) {
      const evaluate = checker.compile(step.expect);
      if (looksBack(step.expect)) this.#lookingBack.push(evaluate);
      return { act: () => checker.expect(step, evaluate()) };
    }
    if ("picture" in step) return { act: () => checker.picture(step, companions.get(step.picture)) };
    if ("poke" in step) return { act: this.#poking(step) };
    if ("editRom" in step) return { act: () => this.#editRom(step) };
    if ("cheat" in step) return { act: this.#cheating(step) };
    if ("removeCheat" in step)
      return { act: () => this.cheats.remove([this.cheats.find({ code: step.removeCheat })]) };
    if ("reset" in step) {
      const keepsAll = step.keepsAll ? { keepsAll: true as const } : {};
      return { act: () => playback.apply({ kind: "reset", hard: step.reset === "hard", ...keepsAll }) };
    }
    if ("clock" in step) return { act: () => playback.apply({ kind: "clock", clock: step.clock }) };
    if ("battery" in step)
      return { act: () => playback.load("battery", companions.get(step.battery) as Uint8Array) };
    return { act: "state" in step ? this.#loading(step) : () => {} };
  }

  #running(
    { buttons = [], ports = {} }: Pick<StepOf<"frames">, "buttons" | "ports">,
    frames: number,
    goal?: { isMet(polled: boolean): boolean; missed(): void; holdAt?(frame: number): string[][] },
  ): Running {
    const { playback } = this;
    const held: string[][] = [];
    for (const [port, names] of Object.entries({ ...ports, 0: buttons }))
      held[Number(port)] = resolveButtons(playback.emulator.platform, Number(port), names);
    const lookingBack: Evaluator[] = [];
    this.#lookingBack = lookingBack;
    return function* () {
      if (goal?.isMet(false)) return true;
      playback.hold(held);
      for (let frame = 0; frame < frames; frame++) {
        if (goal?.holdAt) playback.hold(goal.holdAt(frame));
        for (const sample of lookingBack) sample();
        const polled = yield;
        if (goal?.isMet(polled)) return true;
      }
      goal?.missed();
      return !goal;
    };
  }

  #waiting(step: StepOf<"until">): Running {
    const { until, maxFrames, note } = step;
    const evaluate = this.checker.compile(until);
    const what = `${quote(until)} did not come true in ${maxFrames} frames`;
    return this.#running(step, maxFrames, {
      isMet: () => Boolean(evaluate()),
      missed: () => this.checker.failCondition("wait", until, what, note),
    });
  }

  #tapping({ moves, note }: StepOf<"moves">): Running {
    const { playback, checker } = this;
    const { ports } = playback.emulator.platform;
    const taps = Object.keys(ports[0]?.buttons ?? {}).flatMap((button) => [[button], []]);
    const message = `The picture did not change in ${moves} frames, whatever was pressed.`;
    let first: string | undefined;
    return this.#running({}, moves, {
      holdAt: (frame) => [taps[Math.floor(frame / TAP_FRAMES) % taps.length] ?? []],
      isMet() {
        const hash = screenHash(playback.picture());
        first ??= hash;
        return hash !== first;
      },
      missed: () => checker.fail({ kind: "hang", message, note }),
    });
  }

  #poking({ poke, region, hex, acts }: StepOf<"poke">): () => void {
    const { playback } = this;
    const locate = () => {
      const start = region ? resolveAddress(poke, playback.symbols) : addressOn(playback, poke);
      if (start < 0) throw new CallError("An address or offset cannot be negative.");
      return start;
    };
    // A mistake shows before the run starts, but where `p->next` is can be known only at its step.
    const { name } = splitAddress(String(poke));
    if (!region && /[[(*>.]/.test(name) && !playback.symbols.find(name))
      compileValue(name, scopeOf(playback));
    else locate();
    return () => {
      const start = locate();
      const { bus, access } = playback.emulator;
      if (acts) {
        const { pokes, notes } = planPokes(
          playback.emulator,
          region ? { region, offset: start } : { address: start },
          hex,
        );
        for (const piece of pokes) playback.apply({ kind: "poke", ...piece });
        playback.notes.push(...notes);
        return;
      }
      const spans: Span[] = region ? [bus.spanIn(region, start, hex.length)] : bus.spansAt(start, hex.length);
      let done = 0;
      for (const { region, offset, length } of spans) {
        if (region.kind === "rom") throw new CallError('That is in the ROM. Use "patches" to change it.');
        if (region.name in access.writers || access.setUp?.isDue(playback.emulator.core))
          playback.notes.push(
            `The poke to "${region.name}" is a plain store, which the hardware may ignore or undo. Give the step "acts": true.`,
          );
        playback.apply({ kind: "poke", region: region.name, offset, bytes: hex.slice(done, done + length) });
        done += length;
      }
    };
  }

  #editRom({ editRom: offset, hex: bytes }: StepOf<"editRom">): void {
    const { notLive } = editRom(this.playback, [{ offset, bytes }]);
    if (notLive > 0)
      throw new CallError(
        `${notLive} of these bytes are not in the ROM that the game reads, and cannot be changed.`,
      );
  }

  /** The code is decoded for this build, in which it may no longer fit. */
  #cheating({ cheat: code, format, acts = false }: StepOf<"cheat">): () => void {
    return () => {
      const { status, notes = [] } = this.cheats.apply({ code, format }, true, acts);
      if (status !== "on")
        this.playback.notes.push(
          `The cheat ${quote(code)} is ${status === "partly on" ? "only partly on" : "without effect"}. ${notes.join(" ")}`,
        );
    };
  }

  #loading({ state }: StepOf<"state">): () => void {
    const { playback } = this;
    const file = this.companions.get(state) as Uint8Array;
    const { origin } = decodeState(file);
    const { platform, sha1 } = playback.run;
    if (origin.platform !== platform)
      throw new CallError(`${quote(state)} is a state of platform ${origin.platform}, not ${platform}.`);
    if (origin.sha1 !== sha1)
      playback.notes.push(`${quote(state)} was saved on another build, and may not fit if code has moved.`);
    playback.notes.push(...otherVersionNotes(origin, playback.emulator.platform.core));
    return () => playback.load("state", file);
  }
}

export function playScenario(
  playback: Playback,
  checker: Checker,
  steps: Step[],
  companions: Companions,
  cheats: CheatList,
): FrameRequests {
  const planner = new Planner(playback, checker, companions, cheats);
  const actions = steps.map((step, at) => within(`Step ${at + 1}`, () => planner.plan(step)));
  return (function* () {
    for (const action of actions) {
      checker.step++;
      if ("act" in action) action.act();
      else if (!(yield* action.run())) return;
    }
  })();
}
