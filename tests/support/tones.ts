/** For each platform, edits that make its probe play a tone, and the frequency that the hardware's formula gives. */
import { variantRom } from "./variants.ts";

const each = (write) => (pairs) => pairs.map(([place, value]) => write(place, value)).join(" / ");
const store = each((address, value) => `lda #${value} / sta a:${address}`);
const high = each((register, value) => `ld a, #${value} / ldh (${register}), a`);
const out = each((port, value) => `ld a, #${value} / out (${port}), a`);
const halfwords = each((offset, value) => `ldr r0, =${value} / strh r0, [r5, #${offset}]`);

export const nesWrites = (...pairs) => ({ "sta signature+1": `&& / ${store(pairs)}` });
export const gbWrites = (...pairs) => ({
  ei: `${high([[0x26, 0x80], [0x24, 0x77], [0x25, 0xff], [0x12, 0], ...pairs])} / &&`,
});
/** The probe keeps setting the period of the first channel, to 0x15A. */
export const smsWrites = (...pairs) => ({ ei: `${out(pairs)} / &&` });
export const psg = (...bytes) => bytes.map((byte) => [0x7f, byte]);

/** Through the sound CPU's boot ROM, which stores any bytes, and so reaches the DSP by $F2 and $F3. */
function snesUpload(blocks) {
  const wait = ": cmp $2140 / bne :-";
  const block = ([address, ...bytes], at) => [
    `ldx #${address} / stx $2142 / lda #1 / sta $2141 / lda #${at === 0 ? 0xcc : 0x40} / sta $2140 / ${wait}`,
    ...bytes.map((byte, index) => `lda #${byte} / sta $2141 / lda #${index} / sta $2140 / ${wait}`),
  ];
  return [`lda #$AA / ${wait}`, ...blocks.flatMap(block)].join(" / ");
}
const LOOPED_SQUARE = [0xb3, 0x77, 0x77, 0x77, 0x77, 0x99, 0x99, 0x99, 0x99];
const DSP = {
  108: 0x20,
  92: 0,
  93: 2,
  0: 0x7f,
  1: 0x7f,
  2: 0,
  3: 4,
  4: 0,
  5: 0,
  7: 0x7f,
  12: 0x7f,
  28: 0x7f,
  44: 0,
  60: 0,
  61: 0,
  45: 0,
};

const tia = { edits: { "sta AUDF0": "lda #29 / && / lda #15 / sta $19" }, hz: 31_400 / 60 };
const gameBoy = {
  edits: gbWrites([0x16, 0x80], [0x17, 0xf0], [0x18, 0xd6], [0x19, 0x86]),
  hz: 131_072 / (2048 - 0x6d6),
};
const PSG_HZ = 3_579_545 / (32 * 0x15a);
const masterSystem = { edits: smsWrites(...psg(0x90)), hz: PSG_HZ };

export const TONES = {
  nes: {
    edits: nesWrites([0x4015, 1], [0x4000, 0xbf], [0x4001, 8], [0x4002, 253], [0x4003, 0]),
    hz: 1_789_773 / (16 * 254),
  },
  gb: gameBoy,
  gbc: gameBoy,
  sms: masterSystem,
  gg: masterSystem,
  genesis: { edits: { "move.b #0x15, PSG": "&& / move.b #0x90, PSG" }, hz: PSG_HZ },
  gba: {
    edits: {
      "str r0, [r5, #WAVE_RAM]": halfwords([
        [0x84, 0x80],
        [0x80, 0xff77],
        [0x82, 2],
        [0x68, 0xf080],
        [0x6c, 0x86d6],
      ]),
      ".org 0x200": "",
      ".org 0x210": ".balign 4",
    },
    hz: gameBoy.hz,
  },
  snes: {
    edits: {
      "put TM, 1": `&& / ${snesUpload([
        [0x200, 0, 3, 0, 3],
        [0x300, ...LOOPED_SQUARE],
        ...Object.entries(DSP).map((pair) => [0xf2, ...pair]),
        [0xf2, 0x4c, 1],
      ])}`,
    },
    hz: 32_040 / 4 / 16,
  },
  pce: {
    edits: {
      "sta $0803": store([
        [0x801, 0xff],
        [0x805, 0xff],
        [0x802, 254],
        [0x803, 0],
        [0x804, 0],
        ...Array.from({ length: 32 }, (_, at) => [0x806, at < 16 ? 31 : 0]),
        [0x804, 0x9f],
      ]),
    },
    hz: 3_579_545 / (32 * 254),
  },
  atari2600: tia,
  atari7800: tia,
  lynx: {
    // Only the first tap feeds back, so the output flips each time that the timer runs out.
    edits: {
      "sta VOLUME3": store([
        [0xfd50, 0],
        [0xfd20, 0x40],
        [0xfd21, 1],
        [0xfd23, 0],
        [0xfd24, 141],
        [0xfd25, 0x1b],
      ]),
    },
    hz: 1_000_000 / 8 / 142 / 2,
  },
  c64: {
    edits: {
      "sta $D400": store([
        [0xd418, 15],
        [0xd400, 0x45],
        [0xd401, 0x1d],
        [0xd405, 0],
        [0xd406, 0xf0],
        [0xd404, 0x11],
      ]),
    },
    hz: (0x1d45 * 985_248) / 2 ** 24,
  },
};

export const toneRom = (platform) => variantRom(platform, TONES[platform].edits);
