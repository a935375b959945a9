/** Compares what romtab works out from a cc65 build's code with what the build really does, at each instruction. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { nanoid } from "nanoid";
import { CallError } from "../../worker/base/errors.ts";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { Debugger } from "../../worker/features/debugger/debugger.ts";
import { follow, trackerFor } from "../../worker/features/debugger/following.ts";
import { BANK_REGISTERS } from "../../worker/features/debugger/frames/cc65/registers.ts";
import { described, unwind } from "../../worker/features/debugger/stack/open-routines.ts";
import { frameRegisters, readerOf } from "../../worker/features/debugger/stack/readers.ts";
import { blocksAt } from "../../worker/features/debugger/statements.ts";
import { readWithSources } from "../../worker/features/symbols/load-symbols.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { boot } from "../support/cores.ts";
import "fake-indexeddb/auto";

const VISITS = 3;
const FOLDER = new URL("cc65-program/", import.meta.url);

/** The files that replace the shared program's `main.c`, to try what only cc65 does. */
export const CC65_FILES = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]),
);

const romOf = ({ files }) =>
  Object.entries(files).find(([name]) => /^build\/game\.(nes|sfc|pce)$/.test(name))[1];

/** Reads a build's debug file, with the sources that `files` has. */
export function readBuild(id, built) {
  const read = async (path) => {
    const bytes = built.files[join(path).replace("/game/", "")];
    if (!bytes) throw new CallError("There is no such file.", 404);
    return { name: path, bytes, path };
  };
  const given = { name: "game.dbg", path: "/game/build/game.dbg", bytes: built.files["build/game.dbg"] };
  return readWithSources({ read }, given, cartridgeOf(platformById(id), romOf(built)));
}

/**
 * Unwinds the whole stack at each instruction, with no history, and checks every caller and its pointers against the
 * calls that really ran. `unknown` counts the places where romtab could not tell.
 */
export async function checkEveryInstruction(id, built, frames) {
  const platform = platformById(id);
  const emulator = await boot(platform, romOf(built));
  const timeline = await Timeline.open({ id: nanoid(), battery: new Uint8Array(), clock: 0 }, emulator);
  const { file } = await readBuild(id, built);
  timeline.symbols = await SymbolTable.on(platform, "", [], [file]);
  const debug = await Debugger.open(timeline, { arrivedAt: performance.now(), onProgress() {} }, 600);

  const [tracker, registersAt, seen] = [trackerFor(debug), new WeakMap(), new Map()];
  const promised = new WeakMap();
  const [wrong, unknown] = [new Set(), new Set()];
  const nameOf = ({ pc, romOffset, text }) =>
    `${timeline.symbols.nearest(pc, romOffset) ?? pc.toString(16)} ${text}`;
  let [before, now, checked] = [undefined, undefined, 0];
  tracker.onCall = ({ entry, from }) => {
    registersAt.set(entry, now);
    if (!registersAt.has(from)) registersAt.set(from, before);
  };

  /** A variable must be where it would be if the pointers at the function's entry and its call had been seen. */
  function checkVariables(open, call, real, where) {
    const found = described(debug, open);
    // While the prologue pushes the last argument, only a replay knows its value.
    if (!found?.routine.frame || (open.state === "calling" && found.offset < found.routine.prologue)) return;
    const entered = timeline.symbols.source.routineAt(call.entry.line.pc, call.entry.line.romOffset);
    const atEntry = entered?.routine === found.routine ? registersAt.get(call.entry) : undefined;
    const reader = readerOf(found.routine, debug.code);
    for (const variable of blocksAt(found.routine.body, found.offset).flatMap(({ variables }) => variables)) {
      const [got, wanted] = [found.activation, { ...found.activation, registers: real, atEntry }].map(
        (activation) => reader.locate(variable, activation),
      );
      if (got.kind === "missing" && wanted.kind !== "missing") unknown.add(`${where}: ${variable.name}`);
      else if (
        got.kind !== "missing" &&
        `${got.address} ${got.bytes}` !== `${wanted.address} ${wanted.bytes}`
      )
        wrong.add(`${where}: ${variable.name} in ${nameOf(open.at)}`);
    }
  }

  function check(line) {
    const { routine, offset } = timeline.symbols.source.routineAt(line.pc, line.romOffset) ?? {};
    const isStatement = routine?.frame?.statements?.some(([start]) => start === offset);
    const where = `${isStatement ? "statement " : ""}${nameOf(line)}`;
    let open = { at: line, state: "running", registers: now };
    let real = now;
    for (const call of tracker.calls.toReversed()) {
      checkVariables(open, call, real, where);
      const callee = open;
      open = unwind(debug, open);
      if (!open)
        return void (
          described(debug, callee)?.routine.name !== "main" &&
          unknown.add(`${where}: caller of ${nameOf(callee.at)}`)
        );
      // An interrupt comes between two instructions, and the replay names the first where unwinding names the second.
      if (call.isInterrupt) return void (open.state !== "interrupted" && wrong.add(`${where}: interrupt`));
      real = registersAt.get(call.from);
      if (`${open.at.pc} ${open.at.romOffset}` !== `${call.from.line.pc} ${call.from.line.romOffset}`)
        return void wrong.add(`${where}: caller ${nameOf(open.at)}`);
      if (open.registers.cStackOnReturn !== undefined)
        promised.set(call, [...(promised.get(call) ?? []), [open.registers.cStackOnReturn, where]]);
      // The runtime may work on its caller's register variables.
      const names = ["sp", "cStack", ...(described(debug, callee)?.routine.frame ? BANK_REGISTERS : [])];
      for (const name of names)
        if ((open.registers[name] ?? real[name]) !== real[name])
          wrong.add(`${where}: ${name} of ${nameOf(open.at)}`);
    }
  }

  let last;
  const watcher = follow(debug, undefined, [debug.here], (line, cpu) => {
    // Each instruction is checked a few times for each place that calls its routine.
    const counts = seen.get(line) ?? seen.set(line, new Map()).get(line);
    const caller = tracker.calls.at(-1)?.from.line;
    const count = counts.set(caller, (counts.get(caller) ?? 0) + 1).get(caller);
    const isNeeded = count <= VISITS || line.flow === "call" || last?.flow === "call";
    [before, now, last] = [now, isNeeded ? frameRegisters(debug, cpu) : undefined, line];
    const innermost = tracker.calls.at(-1);
    tracker.see(line, cpu);
    if (promised.has(innermost) && tracker.calls.at(-1) !== innermost && !tracker.calls.includes(innermost)) {
      const { cStack } = frameRegisters(debug, cpu);
      for (const [pointer, where] of promised.get(innermost))
        if (pointer !== cStack) wrong.add(`${where}: cStackOnReturn`);
    }
    if (count > VISITS || tracker.calls.length === 0) return;
    checked++;
    check(line);
  });
  await debug.runForward(watcher, frames);
  return { checked, wrong: [...wrong], unknown: [...unknown] };
}
