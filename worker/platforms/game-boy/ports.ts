import { namePorts } from "../../probes/port-names.ts";

/** The hardware registers, named as in Pan Docs: runs of neighbours, by the address of the first. */
const RUNS: Record<number, string> = {
  65280: "P1 SB SC",
  65284: "DIV TIMA TMA TAC",
  65295: "IF NR10 NR11 NR12 NR13 NR14",
  65302: "NR21 NR22 NR23 NR24 NR30 NR31 NR32 NR33 NR34",
  65312: "NR41 NR42 NR43 NR44 NR50 NR51 NR52",
  65344: "LCDC STAT SCY SCX LY LYC DMA BGP OBP0 OBP1 WY WX",
  65357: "KEY1",
  65359: "VBK",
  65361: "HDMA1 HDMA2 HDMA3 HDMA4 HDMA5 RP",
  65384: "BCPS BCPD OCPS OCPD OPRI",
  65392: "SVBK",
  65535: "IE",
};

export const portNames = namePorts(RUNS, 1);
