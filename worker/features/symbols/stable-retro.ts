/** stable-retro's `data.json`: `{"info": {"lives": {"address": 16712282, "type": ">u2"}}}`. */
import * as z from "zod";
import { CallError, messageOf, quote } from "../../base/errors.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { parseJson } from "../../base/text.ts";
import { checkDefinition } from "../../engine/symbols/variables.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";

const variable = z.object({ address: z.int().min(0), type: z.string(), mask: z.int().optional() });
const schema = z.object({ info: z.record(z.string(), variable) });
const FORMATS: Record<string, string> = { u: "u", i: "s", d: "bcd" };
/** "=" is the byte order of the computers that it runs on. */
const ENDIANS: Record<string, Definition["endian"]> = { "<": "little", ">": "big", "=": "little" };

function convert(name: string, { address, type, mask }: z.infer<typeof variable>, bus: Bus): Definition {
  const [, order = "", format = "", digits] = /^([<>=|])([uidn])(\d)$/i.exec(type.trim()) ?? [];
  const size = Number(digits);
  if (!size || (format === "n" && size > 1 && order !== ">"))
    throw new CallError(`its type ${quote(type)} has no equal here.`);
  const prefix = FORMATS[format.toLowerCase()];
  const own = prefix ? `${prefix}${size * 8}`.replace("bcd8", "bcd") : size === 1 ? "u8" : `digits${size}`;
  const endian = size > 1 && ENDIANS[order] !== bus.endian ? ENDIANS[order] : undefined;
  bus.spansAt(address, size);
  return checkDefinition({
    name: name.replace(/\W/g, "_").replace(/^\d/, "_$&"),
    address,
    type: own,
    endian,
    mask: !prefix && size === 1 ? 0x0f : mask,
  });
}

export function readStableRetro(file: Uint8Array, bus: Bus): { found: Definition[]; notes: string[] } {
  const { info } = parseJson(file, schema, "stable-retro data.json");
  const notes: string[] = [];
  const found = Object.entries(info).flatMap(([name, entry]) => {
    try {
      return [convert(name, entry, bus)];
    } catch (error) {
      notes.push(`Left out ${quote(name)}: ${messageOf(error)}`);
      return [];
    }
  });
  return { found, notes };
}
