import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import { chipsOf, hardwareType, isCrt } from "./crt.ts";
import { cleanC64 } from "./formats.ts";
import { headerFields } from "./header-fields.ts";
import { loadAddress, sysTarget } from "./prg.ts";

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  facts(rom) {
    const format = cleanC64(rom).extension.toUpperCase();
    if (isCrt(rom)) return { format, hardwareType: hardwareType(rom), chips: chipsOf(rom).length };
    if (format !== "PRG") return { format };
    const entry = sysTarget(rom);
    return {
      format,
      loadAddress: formatAddress(loadAddress(rom)),
      entry: entry === undefined ? undefined : formatAddress(entry),
    };
  },
  /** Everything but a cartridge's chip data is read at boot, since programs and disks are loaded into RAM. */
  readAtBoot(rom) {
    if (!isCrt(rom)) return [{ offset: 0, length: rom.length }];
    return chipsOf(rom).map(({ offset }, at, chips) => {
      const before = chips[at - 1];
      const start = before ? before.offset + before.size : 0;
      return { offset: start, length: offset - start };
    });
  },
};
