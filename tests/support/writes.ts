/**
 * For each platform's probe, writes and what must follow from them. A write is "place=hex", where a place is an address
 * or region@offset, both in hex.
 *
 *   pictures  by name: the writes, and [x, y, colour] points of the next picture
 *   tone      writes that start the tone of `TONES`
 *   banks     by name: the writes, an address, and the byte that it then shows
 */
const repeat = (text, count) => text.repeat(count);
const BACKDROP = [20, 60];
const BOX = [68, 68];

const gameBoy = {
  pictures: {
    tile: [`vram@10=${repeat("00", 16)}`, [...BOX, "light"]],
    map: ["9800=01", [4, 4, "dark"]],
    sprite: ["FF48=e4 FF40=93 oam@0=20200100", [28, 20, "dark"]],
    BGP: ["FF47=1b", [...BACKDROP, "dark"], [...BOX, "light"]],
    SCX: ["io@43=08", [60, 68, "dark"], [...BOX, "light"]],
  },
  tone: "FF26=80 FF24=77 FF25=ff FF12=00 FF16=80f0d686",
  banks: { mapper: ["bus@2000=02", 0x4000, 0xb2] },
};

const masterSystem = (blue, [left, top]) => ({
  pictures: {
    tile: [`vram@20=${repeat("00", 32)}`, [68 - left, 68 - top, "red"]],
    palette: [`palette@2=${blue}`, [68 - left, 68 - top, "blue"]],
    sprite: [
      `palette@22=${blue} vram@2020=${repeat("ff000000", 8)} oam@0=27d0 oam@80=8001`,
      [132 - left, 44 - top, "blue"],
    ],
    "name table": ["vdp@2=f1", [68 - left, 68 - top, "red"]],
    "control port": ["100BF=10 100BF=88", [68 - left, 68 - top, "red"], [100 - left, 68 - top, "green"]],
  },
  tone: "1007F=90",
  banks: { mapper: ["FFFE=03", 0x4000, 0xb3] },
});

const tia = "15=04 17=1d 19=0f";

export const WRITES = {
  nes: {
    pictures: {
      palette: ["palette@1=12", [...BOX, "blue"]],
      "backdrop's mirror": ["palette@10=12", [...BACKDROP, "blue"]],
      map: ["nametables@42=01", [20, 20, "green"]],
      PPUSCROLL: ["2005=10 2005=00", [52, 68, "green"], [84, 68, "red"]],
      PPUCTRL: ["ppu@0=82", [...BOX, "red"]],
      PPUDATA: ["2006=3f 2006=01 2007=12 2006=00 2006=00", [...BOX, "blue"]],
      OAMDMA: ["0300=20010020 palette@11=12 2001=1e 4014=03", [36, 36, "blue"]],
    },
    tone: "4015=01 4000=bf08fd00",
    banks: { mapper: ["bus@C000=01", 0x8000, 0xb1] },
  },
  gb: gameBoy,
  gbc: {
    ...gameBoy,
    pictures: {
      palette: ["palette@6=007c", [...BOX, "blue"]],
      BCPD: ["FF68=80 FF69=00 FF69=7c", [...BACKDROP, "blue"]],
      sprite: ["palette@46=007c FF40=93 oam@0=20200100", [28, 20, "blue"]],
    },
    banks: { ...gameBoy.banks, SVBK: ["ram@3000=5a FF70=03", 0xd000, 0x5a] },
  },
  gba: {
    pictures: {
      bitmap: ["6000F15=01", [21, 16, "green"], [20, 16, "red"]],
      palette: ["5000002=007c", [64, 64, "blue"]],
      sprite: [
        `4000000=4414 palette@202=007c vram@14000=${repeat("11", 32)} oam@0=100010000002`,
        [20, 20, "blue"],
      ],
      BG2X: ["4000028=00200000", [32, 64, "green"], [64, 64, "red"]],
    },
    tone: "4000084=8000 4000080=77ff0200 4000068=80f0 io@6C=d686",
  },
  snes: {
    pictures: {
      tile: [`vram@10=${repeat("00", 16)}`, [...BOX, "red"]],
      palette: ["palette@2=007c", [...BOX, "blue"]],
      sprite: [`palette@102=007c vram@40=${repeat("ff00", 8)} oam@4=10100230 212C=11`, [20, 20, "blue"]],
      BG1HOFS: ["210D=08 210D=00", [60, 68, "green"], [...BOX, "red"]],
      TM: ["ppu@2C=00", [...BOX, "red"]],
      DMA: ["7E0100=007c 2121=01 4300=002200017e0200 420B=01", [...BOX, "blue"]],
    },
    tone: "aram@200=00030003 aram@300=b37777777799999999 dsp@6C=20 dsp@5C=0002 dsp@0=7f7f00040000007f dsp@C=7f dsp@1C=7f dsp@2C=00 dsp@3C=0000 dsp@2D=00 dsp@4C=01",
  },
  genesis: {
    pictures: {
      tile: [`vram@20=${repeat("00", 32)}`, [...BOX, "red"]],
      palette: ["palette@2=01c0", [...BOX, "blue"]],
      backdrop: ["vdp@7=01", [...BACKDROP, "green"]],
      sprite: ["oam@0=0090000000010090", [20, 20, "green"]],
      scroll: ["vsram@0=0010", [68, 52, "green"], [68, 84, "red"]],
      ports: ["C00004=c0020000 C00000=0e00", [...BOX, "blue"]],
    },
    tone: "psg@4=f00a0000",
  },
  sms: masterSystem("3000", [0, 0]),
  gg: masterSystem("000f", [48, 24]),
  pce: {
    pictures: {
      tile: [`vram@2020=${repeat("00", 16)}`, [...BOX, "red"]],
      palette: ["palette@2=0700", [...BOX, "blue"]],
      sprite: [
        `palette@202=0700 vram@4000=${repeat("ff", 32)} vdc@4=c8 vdc@22=007f oam@0=5000300000018000`,
        [24, 24, "blue"],
      ],
      BXR: ["vdc@A=1000", [52, 68, "green"], [84, 68, "red"]],
      ports: ["0402=01000700", [...BOX, "blue"]],
    },
    tone: `0801=ff 0805=ff 0802=fe0000 psg@70=${repeat("1f", 16)}${repeat("00", 16)} psg@92=9f`,
    banks: { MPR: ["mpr@5=01", 0xa000, 0xb1] },
  },
  atari2600: {
    pictures: {
      COLUPF: ["08=86", [20, 100, "blue"]],
      palette: ["palette@0=86", [4, 100, "blue"]],
      playfield: ["objects@4=0f000000", [4, 100, "green"], [20, 100, "red"]],
      player: ["palette@2=86 positions@0=3c00 objects@8=ff", [64, 100, "blue"]],
    },
    tone: tia,
    banks: { hotspot: ["bus@FFF9=00", 0xf100, 0xb1] },
  },
  atari7800: {
    pictures: { palette: ["23=86", [68, 100, "blue"]] },
    tone: tia,
    banks: { mapper: ["bus@8000=02", 0x8000, 0xb2] },
  },
  lynx: {
    pictures: {
      palette: ["palette@4=000f0000", [...BOX, "blue"]],
      ports: ["FDA1=00 FDB1=f0", [...BOX, "blue"]],
    },
    tone: "FD50=00 FD20=4001 FD23=008d1b",
    banks: { MAPCTL: ["ram@FC04=5a FFF9=01", 0xfc04, 0x5a] },
  },
  c64: {
    pictures: {
      border: ["D020=06", [4, 4, "blue"]],
      colour: ["D948=f6", [100, 103, "blue"]],
      background: ["vic@21=06", [60, 60, "blue"]],
      sprite: [`2000=${repeat("ff", 63)} 07F8=80 D000=4040 D027=06 D015=01`, [80, 58, "blue"]],
      "VIC bank": ["cia2@0=02", [100, 103, "red"]],
    },
    tone: "D418=0f D400=451d D405=00f0 D404=11",
    banks: { "processor port": ["A000=5a 01=36", 0xa000, 0x5a] },
  },
};

/** As the arguments of memory op "write". */
export function writesIn(text) {
  return text.split(" ").map((write) => {
    const [, region, at, hex] = /^(?:(\w+)@)?(\w+)=(\w+)$/.exec(write);
    const number = Number.parseInt(at, 16);
    return { ...(region ? { region, offset: number } : { address: number }), hex };
  });
}
