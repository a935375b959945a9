/** Builds programs with SDCC, and compares what romtab works out from their code with what they really do. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { nanoid } from "nanoid";
import { CallError } from "../../worker/base/errors.ts";
import { sizeOf } from "../../worker/base/expressions/type-names.ts";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { Debugger } from "../../worker/features/debugger/debugger.ts";
import { follow, trackerFor } from "../../worker/features/debugger/following.ts";
import { stackFrames } from "../../worker/features/debugger/stack/locals.ts";
import { described, unwind } from "../../worker/features/debugger/stack/open-routines.ts";
import { frameRegisters } from "../../worker/features/debugger/stack/readers.ts";
import { readWithSources } from "../../worker/features/symbols/load-symbols.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { boot } from "../support/cores.ts";
import "fake-indexeddb/auto";

const textAt = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const VECTORS = {
  gb: ["jp      vblank", "jp _on_vblank"],
  sms: [/push +af\s+in +a, \(VDP_CONTROL\)/, "jp _on_vblank"],
};

/** The files that turn the shared program into the one in `sdcc/`, whose interrupt handler is in C. */
export function extras(id) {
  return {
    "main.c": textAt("sdcc/extras.c"),
    "list.c": "extern int nothing;\n",
    "banked.s": textAt(`sdcc/${id}.s`),
    "crt0.s": textAt(`../../relay/local/building/starters/${id}/crt0.s`).replace(...VECTORS[id]),
    ...Object.fromEntries(["extras.h", "bank1.c", "bank2.c"].map((name) => [name, textAt(`sdcc/${name}`)])),
  };
}

const romOf = ({ files }) =>
  Object.entries(files).find(([name]) => /^build\/game\.(gbc?|sms|gg)$/.test(name))[1];

/** Reads a symbol file of a build, with whatever else `files` has. */
export function readBuild(id, built, name = "game.noi") {
  const read = async (path) => {
    const bytes = built.files[join(path).replace("/game/", "")];
    if (!bytes) throw new CallError("There is no such file.", 404);
    return { name: path, bytes, path };
  };
  const given = { name, path: `/game/build/${name}`, bytes: built.files[`build/${name}`] };
  return readWithSources({ read }, given, cartridgeOf(platformById(id), romOf(built)));
}

async function debuggerFor(id, built) {
  const platform = platformById(id);
  const emulator = await boot(platform, romOf(built));
  const timeline = await Timeline.open({ id: nanoid(), battery: new Uint8Array(), clock: 0 }, emulator);
  timeline.symbols = await SymbolTable.on(platform, "", [], [(await readBuild(id, built)).file]);
  return Debugger.open(timeline, { arrivedAt: performance.now(), onProgress() {} }, 600);
}

/**
 * Unwinds the whole stack at each instruction, with no history, and checks each caller and its registers against the
 * calls that really ran. `unknown` lists the routines from C whose caller was not found.
 */
export async function checkUnwinding(id, built, { frames, visits = 3 }) {
  const debug = await debuggerFor(id, built);
  const { symbols } = debug.timeline;
  const [tracker, registersAt, seen] = [trackerFor(debug), new WeakMap(), new Map()];
  const [wrong, unknown, reached] = [new Set(), new Set(), new Set()];
  const nameOf = ({ pc, romOffset, text }) => `${symbols.nearest(pc, romOffset) ?? pc.toString(16)} ${text}`;
  let [before, now, checked] = [undefined, undefined, 0];
  tracker.onCall = ({ entry, from, isInterrupt }) => {
    // A call that an interrupt came after is told of only when the interrupt ends.
    if (!registersAt.has(from)) registersAt.set(from, before);
    if (isInterrupt) registersAt.set(entry, { ...now, sp: now.sp + 2 });
  };

  function check(line) {
    let open = { at: line, state: "running", registers: now };
    for (const call of tracker.calls.toReversed()) {
      const callee = open;
      const where = `${nameOf(line)}: caller of ${nameOf(callee.at)}`;
      open = unwind(debug, open);
      // Nothing on the stack says which bank an interrupt came in.
      const isAmbiguous = call.isInterrupt && (call.from.line.flow !== "next" || call.from.line.pc >= 0x4000);
      if (!open) return void (described(debug, callee) && !isAmbiguous && unknown.add(where));
      reached.add(nameOf(open.at).split(/[+ ]/)[0]);
      const isSame = open.at.pc === call.from.line.pc && open.at.romOffset === call.from.line.romOffset;
      if (call.isInterrupt ? open.state !== "interrupted" : !isSame)
        return void wrong.add(`${where} is ${nameOf(open.at)}`);
      const real = registersAt.get(call.isInterrupt ? call.entry : call.from);
      for (const [name, value] of Object.entries(real))
        if ((open.registers[name] ?? value) !== value) wrong.add(`${where}: ${name}`);
      if (described(debug, callee) && open.registers.sp === undefined) unknown.add(`${where}: sp`);
      if (call.isInterrupt || open.registers.sp === undefined) return;
    }
  }

  const watcher = follow(debug, undefined, [debug.here], (line, cpu) => {
    [before, now] = [now, frameRegisters(debug, cpu)];
    tracker.see(line, cpu);
    // Each instruction is checked a few times for each place that calls its routine.
    const counts = seen.get(line) ?? seen.set(line, new Map()).get(line);
    const caller = tracker.calls.at(-1)?.from.line;
    if (counts.set(caller, (counts.get(caller) ?? 0) + 1).get(caller) > visits) return;
    checked++;
    check(line);
  });
  await debug.runForward(watcher, frames);
  return { checked, wrong: [...wrong], unknown: [...unknown], reached: [...reached] };
}

const numberIn = (bytes) => bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);

/**
 * Runs a random program, and compares each value that is given without doubt, at every instruction and in every frame,
 * with the truth. Where a line's code ran as often as the line did, each run is compared with its own.
 */
export async function checkLocals(id, built, { truth, table }) {
  const debug = await debuggerFor(id, built);
  const { symbols, emulator } = debug.timeline;
  const [wrong, starts, seen] = [new Set(), new Map(), new Map()];
  let inOrder = 0;
  const read = (address, size) =>
    numberIn(Array.from({ length: size }, (_, at) => emulator.debug.quickBus.readByte(address + at)));
  const readGlobal = (name, size, offset = 0) => read(symbols.find(name).address + offset, size);
  const valuesIn = ({ locals = [] }) =>
    locals.map(({ name, type, locate }) => {
      const { kind, address, bytes, doubt } = locate();
      if (kind === "missing" || doubt) return [name, undefined];
      return [name, bytes ? numberIn([...bytes]) : read(address, sizeOf(type))];
    });

  const watcher = follow(debug, undefined, [debug.here], (at, cpu) => {
    const position = symbols.source.lineAt(at.pc, at.romOffset);
    if (position?.file !== "main.c") return;
    let open = { at, state: "running", registers: frameRegisters(debug, cpu) };
    // A loop's later rounds add little, so only the starts of its lines are compared.
    const visits = seen.set(at.pc, (seen.get(at.pc) ?? 0) + 1).get(at.pc);
    const isStart = symbols.source.statementsAt(at.pc, at.romOffset).at(-1)?.line === position.line;
    if (!isStart && visits > 3) return;
    for (let depth = 0; open && depth < (visits > 3 ? 1 : 2); depth++, open = unwind(debug, open)) {
      const { line } = symbols.source.lineAt(open.at.pc, open.at.romOffset) ?? {};
      if (!truth.has(line)) continue;
      const values = valuesIn(stackFrames(debug, [open])[0]);
      if (isStart && depth === 0) values.push(["g8", readGlobal("g8", 1)], ["g16", readGlobal("g16", 2)]);
      if (isStart && depth === 0) (starts.get(line) ?? starts.set(line, []).get(line)).push(values);
      for (const [name, value] of values) {
        if (typeof value !== "number" || !(name in truth.get(line)[0])) continue;
        // In the middle of a line, what it assigns to memory may be there already.
        const mayBeChanged =
          !(isStart && depth === 0) &&
          new RegExp(`${name}( [-+]?=|\\+\\+|--)|--${name}`).test(
            symbols.source.withText({ file: "main.c", line }).text,
          );
        if (!mayBeChanged && !truth.get(line).some((real) => real[name] === value))
          wrong.add(`${name} at line ${line}, ${open.state} 0x${open.at.pc.toString(16)}: ${value}`);
      }
    }
  });
  for (let frames = 0; frames < 300 && !(frames > 10 && readGlobal("done", 1) === 1); frames += 4)
    await debug.runForward(watcher, 4);

  for (const [line, runs] of starts)
    for (const [index, values] of runs.entries())
      for (const [name, value] of values.filter(([name]) => name in truth.get(line)[0])) {
        if (typeof value !== "number" || runs.length !== truth.get(line).length) continue;
        inOrder++;
        if (truth.get(line)[index][name] !== value) wrong.add(`${name} at a run of line ${line}`);
      }
  const result = table.map((_, at) => readGlobal("table", 2, 2 * at));
  return { wrong: [...wrong], inOrder, result };
}
