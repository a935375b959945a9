/** Gathers what a machine knows of its ROM. */

import { CallError } from "../../base/errors.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { cancelled } from "../../engine/emulator/stepper.ts";
import { LocationIndex } from "../../formats/symbols/location-index.ts";
import type { SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import type { RomLayout } from "../../platforms/contract/rom-layout.ts";
import type { Program } from "../analysis/program.ts";
import { portOf } from "../debugger/identity.ts";
import type { Area, Game, Variable } from "./game.ts";

/** Banked RAM is on the bus in steps of at least this size. */
const RAM_STEP = 0x400;

function areasOf(bus: Bus): Area[] {
  return bus.regions.flatMap((region) => {
    const { name, kind, bytes } = region;
    const address = kind === "rom" ? undefined : bus.addressOf(region, 0);
    if (address === undefined) return [];
    let length = Math.min(RAM_STEP, bytes.length);
    while (length < bytes.length && bus.find(address + length)?.region === region)
      length = Math.min(length + RAM_STEP, bytes.length);
    return { name, address, length, isRegisters: kind === "registers" };
  });
}

function registersOf(names: Instrumentation["portNames"] = {}): Map<number, Variable> {
  return new Map(Object.entries(names).map(([key, name]) => [Number(key), { name, address: Number(key) }]));
}

export async function readGame(
  { timeline, control }: MachineContext,
  program: Program,
  layout: RomLayout,
): Promise<Game> {
  const { emulator, symbols } = timeline;
  const { instrumentation } = (await emulator.platform.cpus[0].instrumentation?.()) ?? {};
  if (!instrumentation) throw new CallError(`romtab cannot read the code of the ${emulator.platform.name}.`);
  const { rom } = program;
  const map = emulator.platform.addressMap(rom);
  const offsetOf = ({ address, romOffset = map.offsetOf(address) }: SymbolLocation) =>
    romOffset !== undefined && romOffset < rom.length ? romOffset : undefined;
  const inFile = <Item extends SymbolLocation>(items: Item[]) =>
    items.flatMap((item) => {
      const romOffset = offsetOf(item);
      return romOffset === undefined ? [] : { ...item, romOffset };
    });

  const [written, read] = [
    registersOf(instrumentation.portNames),
    registersOf(instrumentation.readPortNames),
  ];
  const isRegister = ({ name, address }: Variable) =>
    [written, read].some((all) => all.get(address)?.name === name);
  const places = symbols.places.filter((place) => !isRegister(place));
  const variables: Variable[] = places
    .filter((place) => offsetOf(place) === undefined)
    .map(({ name, address, size, type, typed, kind }) => ({
      name,
      address,
      // Without one of these, the size is only the distance to the next name.
      size: type || typed || kind === "block" ? size : undefined,
      comment: symbols.commentAt(address),
    }));
  const index = new LocationIndex(variables, symbols.mirrors);
  const named = new Set(variables.flatMap(({ address }) => [...symbols.mirrors(address)]));
  const find: Game["variableAt"] = (address, isRead) => {
    const port = portOf(instrumentation, emulator, address, isRead ? "read" : "write") ?? address;
    const found = index.find(address) ?? index.find(port);
    if (found?.distance === 0) return found;
    const register = (isRead ? read.get(port) : undefined) ?? written.get(port) ?? written.get(address);
    // A name of unknown size stands only for its own byte.
    return register ? { item: register, distance: 0 } : found?.item.size ? found : undefined;
  };
  const known = new Map<number, ReturnType<typeof find>>();
  const slicer = new TimeSlicer();

  return {
    program,
    set: instrumentation.instructionSet,
    endian: emulator.platform.cpus[0].endian,
    map,
    areas: areasOf(emulator.bus),
    parts: layout.parts?.(rom) ?? {},
    fields: (layout.headerFields?.(rom) ?? []).filter(({ offset, length }) => offset + length <= rom.length),
    entries: layout.code(rom).entries,
    labels: inFile(places),
    comments: inFile(symbols.comments),
    variables,
    registers: [...written.values(), ...read.values()],
    otherComments: symbols.comments.filter((one) => offsetOf(one) === undefined && !named.has(one.address)),
    variableAt(address, isRead) {
      const key = 2 * address + Number(isRead);
      if (!known.has(key)) known.set(key, find(address, isRead));
      return known.get(key);
    },
    async pause() {
      if (!slicer.isDue) return;
      control.onProgress({ done: 0, total: 0 });
      await slicer.yield();
      if (control.cancelled) throw cancelled();
    },
  };
}
