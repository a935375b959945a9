import { namePorts } from "../../cores/instrumentation/port-names.ts";

export const IO = 0xff00;

/** The hardware registers, named as in Pan Docs: runs of neighbours, by the address of the first. */
const RUNS: Record<number, string> = {
  [IO]: "P1 SB SC",
  [IO + 0x04]: "DIV TIMA TMA TAC",
  [IO + 0x0f]: "IF NR10 NR11 NR12 NR13 NR14",
  [IO + 0x16]: "NR21 NR22 NR23 NR24 NR30 NR31 NR32 NR33 NR34",
  [IO + 0x20]: "NR41 NR42 NR43 NR44 NR50 NR51 NR52",
  [IO + 0x40]: "LCDC STAT SCY SCX LY LYC DMA BGP OBP0 OBP1 WY WX",
  [IO + 0x4d]: "KEY1",
  [IO + 0x4f]: "VBK",
  [IO + 0x51]: "HDMA1 HDMA2 HDMA3 HDMA4 HDMA5 RP",
  [IO + 0x68]: "BCPS BCPD OCPS OCPD OPRI",
  [IO + 0x70]: "SVBK",
  [IO + 0xff]: "IE",
};

export const portNames = namePorts(RUNS, 1);
