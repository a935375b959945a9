import type { Quirks } from "../quirks.ts";

const Header = { CGB: 0x143, SGB: 0x146, LICENSEE: 0x14b } as const;
const [USES_COLOUR, NEEDS_COLOUR] = [0x80, 0xc0];
/** A Super Game Boy listens only to a game that has both. */
const [USES_SGB, NEW_LICENSEE] = [0x03, 0x33];

function missingHardware(rom: Uint8Array, isColour: boolean): string[] {
  const flags = rom[Header.CGB] ?? 0;
  if (isColour && flags & USES_COLOUR) return [];
  if (isColour) return ["It has no CGB flag, so it runs in grey, as on the original Game Boy."];
  if (flags === NEEDS_COLOUR) return ['It needs a Game Boy Color, which is platform "gbc".'];
  return rom[Header.SGB] === USES_SGB && rom[Header.LICENSEE] === NEW_LICENSEE
    ? ["It runs as on a plain Game Boy, without its Super Game Boy colours, border, sound or further pads."]
    : [];
}

export const quirks: Quirks = {
  attach: ({ rom, options }) => ({
    powerOn: () => missingHardware(rom, options.gambatte_gb_hwmode !== "GB"),
  }),
};
