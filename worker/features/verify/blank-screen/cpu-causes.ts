/** The ways in which any CPU stops doing its work. */

import { formatAddress } from "../../../base/hex.ts";
import {
  type BlackScreen,
  type Cause,
  type Evidence,
  found,
  type Visit,
  when,
} from "../../../platforms/contract/black-screen.ts";
import type { Code } from "../../debugger/code.ts";
import { WATCHED_FRAMES } from "./activity.ts";

const LONGEST_STUCK_LOOP = 12;
const INSTRUCTIONS_SHOWN = 6;
/** The instructions that unused memory decodes as, on CPUs where they jump through a vector. */
const TRAP = /^(brk|cop|rst (\$|0x)38)/;
const FIND_THE_JUMP =
  'Look for a bad jump, a return with an unbalanced stack, or a wrong vector or bank. cpu op "trace" with "back" shows how it got there.';

function describePlace(code: Code, { instruction }: Visit): string {
  const { pc, symbol, source } = code.place(instruction);
  const names = [symbol, source].filter(Boolean).join(", ");
  return names ? `${pc} (${names})` : pc;
}

function isFilled({ instruction: { bytes } }: Visit): boolean {
  return bytes.every((byte) => byte === 0) || bytes.every((byte) => byte === 0xff);
}

function crash(code: Code, { visits }: Evidence): Cause | undefined {
  const all = [...visits.values()];
  const crashed = (visit: Visit | undefined, what: string): Cause | undefined =>
    visit && { cause: "crashed", seen: `At ${describePlace(code, visit)} ${what}`, fix: FIND_THE_JUMP };
  const trap = all.find((visit) => TRAP.test(visit.instruction.text) && visit.count > 1 && isFilled(visit));
  const jam = all.find(({ instruction }) => instruction.flow === "halt");
  const empty = all.filter(isFilled);
  const traps = all.filter(({ instruction }) => TRAP.test(instruction.text));
  return (
    crashed(trap, `the CPU keeps running "${trap?.instruction.text}", which is what empty memory holds.`) ??
    crashed(jam, `the CPU runs "${jam?.instruction.text}", which stops it.`) ??
    crashed(
      empty.length > all.length / 2 ? empty[0] : undefined,
      "the CPU runs through memory that is empty or not there.",
    ) ??
    crashed(
      all.length <= LONGEST_STUCK_LOOP ? traps[0] : undefined,
      `the CPU keeps running "${traps[0]?.instruction.text}", so it has strayed into data.`,
    )
  );
}

function badStack({ stackUse }: BlackScreen, { visits, bus }: Evidence): Cause | false {
  const pointers = [...visits.values()]
    .filter(({ instruction }) => stackUse?.test(instruction.text) ?? true)
    .map(({ registers }) => registers.sp as number);
  // A program may point its stack at video memory, to fill that with pushes.
  const isInRam = (sp: number) =>
    [sp, sp - 1, (sp - 1) & 0xffff].some((at) => ["ram", "video"].includes(bus.find(at)?.region.kind ?? ""));
  return when(
    pointers.length > 0 && !pointers.some(isInRam),
    "badStack",
    `The stack pointer is ${formatAddress(pointers[0] ?? 0)}, which is not in RAM, so no call or interrupt can return.`,
    "Point it at the top of work RAM before the first call.",
  );
}

function restarting(code: Code, { entry }: BlackScreen, { visits, bus }: Evidence): Cause | false {
  const start = visits.get(entry?.(bus) ?? -1);
  if (!start || start.count < 2 || visits.size <= 2) return false;
  return {
    cause: "restarting",
    seen: `The start-up code at ${describePlace(code, start)} ran ${start.count} times in ${WATCHED_FRAMES} frames.`,
    fix: "An interrupt's vector may point at it, or a stray jump. Give each interrupt a handler of its own.",
  };
}

function storm(code: Code, { interrupt }: BlackScreen, { visits, bus }: Evidence): Cause | false {
  const handler = interrupt
    ?.handlers(bus)
    .map((address) => visits.get(address ?? -1))
    .find((visit) => visit && visit.count > 4 * WATCHED_FRAMES && visit.afterReturn > 0.9 * visit.count);
  if (!interrupt || !handler) return false;
  return {
    cause: "interruptStorm",
    seen: `The interrupt handler at ${describePlace(code, handler)} starts again as soon as it returns, ${Math.round(handler.count / WATCHED_FRAMES)} times a frame, so the main program never runs.`,
    fix: interrupt.fix,
  };
}

function stuck(code: Code, { visits, count }: Evidence): Cause | undefined {
  const loop = [...visits.values()].sort((a, b) => a.instruction.pc - b.instruction.pc);
  const hasCalls = loop.some(({ instruction }) => instruction.flow === "return");
  if (count === 0) {
    return {
      cause: "cpuStuck",
      seen: `The CPU ran no instruction in ${WATCHED_FRAMES} frames: it is halted, and nothing wakes it.`,
      fix: 'Enable the interrupt that it waits for. Once it has halted, cpu op "stepBack" goes to its last instruction.',
    };
  }
  // A return means that it calls something, or that an interrupt comes.
  if (loop.length > LONGEST_STUCK_LOOP || hasCalls) return undefined;
  const listing = loop.slice(0, INSTRUCTIONS_SHOWN).map(({ instruction }) => instruction.text);
  return {
    cause: "cpuStuck",
    seen: `For ${WATCHED_FRAMES} frames the CPU ran only this, at ${describePlace(code, loop[0] as Visit)}: ${listing.join("; ")}${loop.length > listing.length ? "; ..." : "."}`,
    fix: 'Make what it waits for happen, or set the picture up before the loop. cpu op "trace" with "back" shows how it got there.',
  };
}

export function cpuCauses(code: Code, platform: BlackScreen, evidence: Evidence) {
  const fault =
    crash(code, evidence) ||
    platform.crash?.(evidence) ||
    restarting(code, platform, evidence) ||
    storm(code, platform, evidence) ||
    badStack(platform, evidence);
  const loop = fault ? undefined : stuck(code, evidence);
  const reasons = fault || loop ? found(platform.crashCauses?.(evidence)) : [];
  return {
    /** No healthy game does these. */
    faults: fault && fault.cause !== reasons[0]?.cause ? [...reasons, fault] : reasons,
    /** The causes for a CPU that is halted or in a short loop. A program that has finished looks the same. */
    stuck: loop ? [...(reasons.length > 0 ? [] : found(platform.waits?.(evidence))), loop] : [],
    /** Whether that loop can never end by itself, as `jmp *` cannot. */
    isParked:
      evidence.visits.size > 0 &&
      [...evidence.visits.values()].every(({ instruction }) => instruction.flow !== "branch"),
  };
}
