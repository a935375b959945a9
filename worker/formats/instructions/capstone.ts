/// <reference path="./capstone-js.d.ts" />
import loadCapstone from "@alexaltea/capstone-js";

/** Returns the text of the instruction in `bytes`, or undefined if Capstone refuses it. */
export type ArmPrinter = (bytes: Uint8Array, thumb: boolean) => string | undefined;

/** Maps Capstone's register names, from later architectures and old calling conventions, to the ARM7's. */
const NAMES: Record<string, string> = {
  sb: "r9",
  sl: "r10",
  fp: "r11",
  ip: "r12",
  apsr: "cpsr",
  apsr_g: "cpsr_s",
  apsr_nzcvq: "cpsr_f",
  apsr_nzcvqg: "cpsr_fs",
};

/** Rewrites two of Capstone's forms that an assembler for the ARM7 refuses. */
const toArm7Thumb = (text: string) =>
  text.replace(/^(add \w+, sp), \w+$/, "$1").replace(/^adr (\w+),/, "add $1, pc,");

export async function loadArmPrinter(): Promise<ArmPrinter> {
  // Vite turns this into the address of an asset. Under Node, the file is beside Capstone's script.
  const asset = new URL("@alexaltea/capstone-js/dist/capstone.wasm", import.meta.url);
  const { Capstone, ARCH_ARM, MODE_ARM, MODE_THUMB } = await loadCapstone({
    locateFile: (name, folder) => (asset.protocol === "file:" ? folder + name : asset.href),
  });
  const forArm = new Capstone(ARCH_ARM, MODE_ARM);
  const forThumb = new Capstone(ARCH_ARM, MODE_THUMB);
  return (bytes, thumb) => {
    try {
      const [found] = (thumb ? forThumb : forArm).disasm(bytes, 0, 1);
      if (!found) return undefined;
      const text = `${found.mnemonic} ${found.op_str.replace(/\w+/g, (word) => NAMES[word] ?? word)}`.trim();
      return thumb ? toArm7Thumb(text) : text;
    } catch {
      return undefined;
    }
  };
}
