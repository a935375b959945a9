/** A small, clean file of each format that romtab parses, for the NES probe. */
import { strToU8, zipSync } from "fflate";

export const SYMBOL_FILES = {
  "ca65.dbg": `version\tmajor=2,minor=0
file\tid=0,name="a.s",size=10,mtime=0x0,mod=0
seg\tid=0,name="CODE",start=0x00C000,size=0x0100,addrsize=absolute,type=ro,oname="a.nes",ooffs=16400
span\tid=0,seg=0,start=0,size=2
line\tid=0,file=0,line=3,span=0
scope\tid=0,name="",mod=0,size=256
sym\tid=0,name="start",addrsize=absolute,scope=0,def=0,val=0xC00A,seg=0,type=lab
`,
  "vice.txt": "al 00c00a .start\nal C:0017 .lives\nbreak c00a\n",
  "sdcc.noi": "DEF start 0xc00a\nDEF lives 0x17\nDEF C$a.c$3$0_0$1 0xc00a\nLOAD a.ihx\n",
  "fceux.nes.1.nl": "$c00a#start#a comment\n$c100/10#table#\n",
  "mesen.mlb": "NesPrgRom:400a:start\nNesInternalRam:0017-0018:lives:a comment\n",
  "wla.sym": "[labels]\n01:c00a start\n00:0017 lives\n[definitions]\n00000010 _sizeof_start\n",
  "pceas.sym": "Label\t\tAddr\tBank\n-----\t\t----\t----\nstart\t\tc00a\t 01\n",
};

export const VARIABLES = JSON.stringify(
  { info: { counter: { address: 16, type: "|u1" }, signature: { address: 18, type: "<u2" } } },
  null,
  2,
);

export const CHEATS = `cheats = 3
cheat0_desc = "Lives"
cheat0_code = "0014:5a"
cheat0_enable = true
cheat1_code = "SXIOPO+0007-5a09"
cheat2_handler = 1
cheat2_address = 18
cheat2_value = 52
`;

export const TABLE = "b0=#\nb1=%\n*fe\n/ff=<>\n";

export const FM2 = `version 3
romFilename probe
port0 1
port1 1
${"|0|........|........||\n".repeat(12)}|0|R...T...|.......A||
`;

export const BK2 = {
  header: "Platform NES\nGameName probe\n",
  log: `[Input]
LogKey:#Reset|Power|#P1 Right|P1 Start|#P2 A|
${"|..|..|.|\n".repeat(12)}|..|RS|A|
[/Input]
`,
};

export function bk2Of(header, log) {
  return zipSync({ "Header.txt": header, "Input Log.txt": log });
}

export const REGRESSION = JSON.stringify(
  {
    rom: "probe.nes",
    platform: "nes",
    variables: { pad: { address: "0x18", type: "u8" } },
    invariants: ["pad < 0xff"],
    steps: [
      { responds: 60 },
      { buttons: ["right", "start"], frames: 2 },
      { expect: "pad", equals: "0x11" },
      { poke: "0x14", hex: "5a" },
      { until: "u8[0x15] == 0x5a", maxFrames: 3 },
    ],
  },
  null,
  2,
);

export const IPS = Uint8Array.of(
  ...strToU8("PATCH"),
  ...[0, 0, 16, 0, 2, 0x99, 0x98],
  ...[0, 1, 0, 0, 0, 0, 9, 0x55],
  ...strToU8("EOF"),
);
