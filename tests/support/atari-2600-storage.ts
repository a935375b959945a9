/** Atari 2600 cartridges that save. */
import { createHash } from "node:crypto";
import { loadCore } from "./cores.ts";

const BANK_SIZE = 0x1000;
/** Three lines of VSYNC and 250 more, for ever. */
const FRAMES = [
  0xa9, 2, 0x85, 0, 0x85, 2, 0x85, 2, 0xa9, 0, 0x85, 0, 0xa2, 250, 0x85, 2, 0xca, 0xd0, 0xfb, 0xf0, 0xeb,
];

/** Every bank runs `code` once. */
export function cartridge(banks, code) {
  const rom = new Uint8Array(banks * BANK_SIZE);
  for (let at = 0; at < rom.length; at += BANK_SIZE) {
    rom.set([...code, ...FRAMES], at + 0x300);
    rom.set([0, 0xf3], at + 0xffc);
  }
  return rom;
}

/** Stella plugs in an AtariVox only for a ROM whose MD5 it knows, so this one takes a known one's place in its sorted list. */
export async function withAtariVox(code) {
  const known = "2ca6445204ffb7686ddee3e33ba64d5b";
  const rom = cartridge(1, code);
  const md5 = () => createHash("md5").update(rom).digest("hex");
  for (let salt = 0; !md5().startsWith(known.slice(0, 3)); salt++)
    new DataView(rom.buffer).setUint32(0x200, salt);
  const binary = await loadCore("stella2014");
  const bytes = Buffer.from(await binary.bytes());
  bytes.write(md5(), bytes.indexOf(known));
  return { rom, binary: { ...binary, module: await WebAssembly.compile(bytes) } };
}
