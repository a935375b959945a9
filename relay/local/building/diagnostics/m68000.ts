/** GCC for m68k builds for the 68020 unless told otherwise, and links such code for a Genesis with no warning. */

import type { Diagnostic } from "../../../../worker/base/protocol/build.ts";
import { Elf } from "../../../../worker/formats/programs/elf.ts";

const EM_68K = 4;
/** From binutils' elf/m68k.h. It is set if any one object was built for the 68000. */
const EF_M68K_M68000 = 0x0100_0000;
const LINUX_LIBGCC = /m68k-linux-gnu\S*libgcc\.a\(_?(\w+)\.o\)/g;
/** These members of libgcc use only the 68000's instructions. */
const HARMLESS = /^(mulsi3|udivsi3|(ashl|ashr|lshr)di3)$/;

export function laterCpuWarnings(elf: Uint8Array | undefined, map: string): Diagnostic[] {
  const messages: string[] = [];
  const header = elf && Elf.open(elf)?.header;
  if (header?.machine === EM_68K && !(header.flags & EF_M68K_M68000))
    messages.push(
      "This was built for the 68020, and may crash a Genesis. Compile and assemble with -m68000.",
    );
  const members = new Set([...map.matchAll(LINUX_LIBGCC)].map(([, name = ""]) => name));
  const unsafe = [...members].filter((name) => !HARMLESS.test(name));
  if (unsafe.length > 0)
    messages.push(
      `This links ${unsafe.slice(0, 6).join(", ")} from a libgcc built for the 68020, which crashes a Genesis. Drop -lgcc, and link the Genesis starter's arithmetic.s.`,
    );
  return messages.map((message) => ({ severity: "warning", message }));
}
