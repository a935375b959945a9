/** RAM that a CPU sees at several addresses has one name at all of them. */

type Home = (address: number) => number;

const sega8: Home = (address) => (address >= 0xe000 && address < 0xfffc ? address - 0x2000 : address);

const HOMES: Record<string, Home> = {
  nes: (address) => (address < 0x2000 ? address % 0x800 : address),
  snes: (address) => ((address & 0x40e000) === 0 ? 0x7e0000 | (address & 0x1fff) : address),
  genesis: (address) => (address >= 0xe00000 ? 0xff0000 | (address & 0xffff) : address),
  sms: sega8,
  gg: sega8,
  atari2600: (address) => address & 0x1fff,
};

/** Gives the one address that stands for all of a byte's mirrors. */
export function homeOn(platform = ""): Home {
  return HOMES[platform] ?? ((address) => address);
}
