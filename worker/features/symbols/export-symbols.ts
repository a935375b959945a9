/** Writes a person's or an agent's names for other debuggers. */
import { CallError, quote } from "../../base/errors.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { nameListLine, nameListPath } from "../../formats/symbols/fceux.ts";
import type { MirrorLookup } from "../../formats/symbols/location-index.ts";
import { mesenLine } from "../../formats/symbols/mesen.ts";
import { symLine } from "../../formats/symbols/sym.ts";
import type { Definition, Label } from "../../formats/symbols/symbol-file.ts";
import { viceLine } from "../../formats/symbols/vice.ts";

type Writer = (label: Label, cartridge: PlatformCartridge, mirrors: MirrorLookup) => string | undefined;

const WRITERS = new Map<string, Writer>([
  ["sym", symLine],
  ["mlb", mesenLine],
  ["nl", (label, { platform }) => (platform.otherEmulators?.fceux ? nameListLine(label) : undefined)],
  ["lbl", viceLine],
]);

/** The text of each file, by its path. */
export function exportSymbols(
  own: Definition[],
  path: string,
  cartridge: PlatformCartridge,
  mirrors: MirrorLookup,
): Map<string, string> {
  const ending = path.split(".").at(-1)?.toLowerCase() ?? "";
  const write = WRITERS.get(ending);
  if (!write)
    throw new CallError(
      `${quote(path)} does not tell a format. End it with .sym (RGBDS, WLA, no$), .mlb (Mesen), .nl (FCEUX) or .lbl (VICE).`,
    );
  if (own.length === 0)
    throw new CallError('This game has no names of your own to export. Add some with op "define".');
  const texts = new Map<string, string>();
  for (const symbol of own.toSorted((a, b) => a.address - b.address)) {
    const { type, romOffset } = symbol;
    const line = write({ ...symbol, size: type ? VALUE_TYPES[type]?.size : undefined }, cartridge, mirrors);
    if (line === undefined)
      throw new CallError(`No ${cartridge.platform.name} debugger reads .${ending} files. Use .sym.`);
    const bank = romOffset === undefined ? undefined : cartridge.bankOf(symbol);
    const target =
      ending === "nl" ? nameListPath(path.replace(/(\.(ram|[\da-f]{1,2}))?\.nl$/i, ""), bank) : path;
    texts.set(target, `${texts.get(target) ?? ""}${line}\n`);
  }
  return texts;
}
