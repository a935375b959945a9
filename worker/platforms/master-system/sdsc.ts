/**
 * The data port of the SDSC debug console. It takes text, in which `%`, a width, a format, a source and one or two
 * bytes of parameter show a value. `%4Xmw` and an address give the word there in hex.
 */

import { type Bus, readRegion } from "../../base/memory/bus.ts";
import type { Printer } from "../contract/messages.ts";
import { byteOn, stringFrom } from "../shared/message-text.ts";

const CHANNEL = "sdsc";
const WHOLE = /^%(\d{0,3})([duxXbas])([mv][bw](?=..)|[pv]r)(..?)$/s;
const STARTED = /^%\d{0,3}([duxXbas]([mvp]|[pv]r|[mv][bw].?)?)?$/s;
/** The registers that the source `pr` reads, by its parameter. */
const REGISTERS = "b c d e h l a f pc sp ix iy bc de hl af r i bc2 de2 hl2 af2".split(" ");
/** The source `vr` reads the VDP's registers, and from this parameter on its colours. */
const FIRST_COLOUR = 0x10;
const [COLOURS, VRAM_SIZE] = [32, 0x4000];
const RADIX: Record<string, number> = { x: 16, X: 16, b: 2 };

/** What the console can show besides memory. */
export interface SdscSources {
  register(name: string): [value: number, bits: number] | undefined;
  vdpRegister(number: number): number;
  colourBits: number;
}

function reader(bus: Bus, source: string, address: number): (offset: number) => number {
  if (source.startsWith("m")) return (offset) => byteOn(bus, (address + offset) & 0xffff);
  return (offset) => bus.region("vram").bytes[(address + offset) % VRAM_SIZE] ?? 0;
}

function numberFrom(bus: Bus, sources: SdscSources, source: string, parameter: number) {
  if (source === "pr") return sources.register(REGISTERS[parameter] ?? "");
  if (source === "vr") {
    const colour = parameter - FIRST_COLOUR;
    if (colour < 0) return [sources.vdpRegister(parameter), 8] as const;
    const [low = 0, high = 0] = readRegion(bus.region("palette")).subarray(2 * colour);
    return colour < COLOURS ? ([low | (high << 8), sources.colourBits] as const) : undefined;
  }
  const byteAt = reader(bus, source, parameter);
  return source.endsWith("b") ? ([byteAt(0), 8] as const) : ([byteAt(0) | (byteAt(1) << 8), 16] as const);
}

/** Returns undefined for a specifier that asks for something that does not exist. */
function formatted(bus: Bus, sources: SdscSources, specifier: string[]): string | undefined {
  const [, digits, format = "", source = "", bytes = ""] = specifier;
  const [width, parameter] = [Number(digits), bytes.charCodeAt(0) | ((bytes.charCodeAt(1) || 0) << 8)];
  if (format === "a" || format === "s") {
    if (!source.endsWith("b")) return undefined;
    return stringFrom(reader(bus, source, parameter), format === "a" ? 1 : width || undefined).padStart(
      width,
    );
  }
  const [value, bits] = numberFrom(bus, sources, source, parameter) ?? [];
  if (value === undefined || bits === undefined) return undefined;
  const signed = format === "d" && value >= 2 ** (bits - 1) ? value - 2 ** bits : value;
  const text = signed.toString(RADIX[format] ?? 10).padStart(width, RADIX[format] ? "0" : " ");
  return (format === "X" ? text.toUpperCase() : text).slice(-width);
}

/** A specifier that is not valid is printed as it was written. */
export function writeSdsc(printer: Printer, sources: SdscSources, byte: number): void {
  const text = `${printer.recall(CHANNEL) ?? ""}${String.fromCharCode(byte)}`;
  const isStarted = STARTED.test(text);
  printer.remember(CHANNEL, isStarted ? text : undefined);
  if (isStarted) return;
  const specifier = WHOLE.exec(text);
  const shown = specifier ? formatted(printer.bus(), sources, specifier) : undefined;
  printer.write(CHANNEL, shown ?? (text === "%%" ? "%" : text));
}
