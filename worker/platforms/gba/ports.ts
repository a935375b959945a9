import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { IO } from "./memory.ts";

const repeated = (count: number, names: (unit: number) => string) =>
  Array.from({ length: count }, (_, unit) => names(unit)).join(" ");
const affine = (bg: string) => `${bg}PA ${bg}PB ${bg}PC ${bg}PD ${bg}X ${bg}X_H ${bg}Y ${bg}Y_H`;

/** The hardware registers, named as in GBATEK: runs of neighbouring halfwords, by the address of the first. */
const RUNS: Record<number, string> = {
  [IO]: "DISPCNT GREENSWAP DISPSTAT VCOUNT BG0CNT BG1CNT BG2CNT BG3CNT",
  [IO + 0x10]: repeated(4, (n) => `BG${n}HOFS BG${n}VOFS`),
  [IO + 0x20]: `${affine("BG2")} ${affine("BG3")} WIN0H WIN1H WIN0V WIN1V WININ WINOUT MOSAIC`,
  [IO + 0x50]: "BLDCNT BLDALPHA BLDY",
  [IO + 0x60]: "SOUND1CNT_L SOUND1CNT_H SOUND1CNT_X",
  [IO + 0x68]: "SOUND2CNT_L",
  [IO + 0x6c]: "SOUND2CNT_H",
  [IO + 0x70]: "SOUND3CNT_L SOUND3CNT_H SOUND3CNT_X",
  [IO + 0x78]: "SOUND4CNT_L",
  [IO + 0x7c]: "SOUND4CNT_H",
  [IO + 0x80]: "SOUNDCNT_L SOUNDCNT_H SOUNDCNT_X",
  [IO + 0x88]: "SOUNDBIAS",
  [IO + 0x90]: `${repeated(4, (n) => `WAVE_RAM${n}_L WAVE_RAM${n}_H`)} FIFO_A FIFO_A_H FIFO_B FIFO_B_H`,
  [IO + 0xb0]: repeated(
    4,
    (n) => `DMA${n}SAD DMA${n}SAD_H DMA${n}DAD DMA${n}DAD_H DMA${n}CNT_L DMA${n}CNT_H`,
  ),
  [IO + 0x100]: repeated(4, (n) => `TM${n}CNT_L TM${n}CNT_H`),
  [IO + 0x120]: `${repeated(4, (n) => `SIOMULTI${n}`)} SIOCNT SIOMLT_SEND`,
  [IO + 0x130]: "KEYINPUT KEYCNT RCNT",
  [IO + 0x200]: "IE IF WAITCNT",
  [IO + 0x208]: "IME",
};

export const portNames = { ...namePorts(RUNS, 2), [IO + 0x300]: "POSTFLG", [IO + 0x301]: "HALTCNT" };
