import { formatAddress } from "../../base/hex.ts";
import { type Bank, bankingOfList, type RomLayout } from "../contract/rom-layout.ts";
import { chipsOf, hardwareType, isCrt } from "./crt.ts";
import { c64 } from "./index.ts";
import { ADDRESS_SIZE, loadAddress, sysTarget } from "./prg.ts";

const formatOf = (rom: Uint8Array) => c64.clean(rom).extension;

function banksOf(rom: Uint8Array): Bank[] {
  if (isCrt(rom)) return chipsOf(rom).map(({ size, ...chip }) => ({ ...chip, length: size }));
  if (formatOf(rom) !== "prg") return [];
  return [{ offset: ADDRESS_SIZE, length: rom.length - ADDRESS_SIZE, address: loadAddress(rom) }];
}

export const romLayout: RomLayout = {
  facts(rom) {
    const format = formatOf(rom).toUpperCase();
    if (isCrt(rom)) return { format, hardwareType: hardwareType(rom), chips: chipsOf(rom).length };
    if (format !== "PRG") return { format };
    const entry = sysTarget(rom);
    return {
      format,
      loadAddress: formatAddress(loadAddress(rom)),
      entry: entry === undefined ? undefined : formatAddress(entry),
    };
  },
  /** All but the data of a cartridge's chips: programs and disks are loaded into RAM. */
  readAtBoot(rom) {
    if (!isCrt(rom)) return [{ offset: 0, length: rom.length }];
    return chipsOf(rom).map(({ offset }, at, chips) => {
      const before = chips[at - 1];
      const start = before ? before.offset + before.size : 0;
      return { offset: start, length: offset - start };
    });
  },
  banking: (rom) => bankingOfList(banksOf(rom)),
};
