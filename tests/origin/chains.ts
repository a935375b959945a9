/**
 * Programs in which each table reaches a known place by a known way. A chain is its table's label, the place to ask
 * about, and what the first origin must say. `at` and `length` are of the origin, within the table.
 */
import { CONSOLES } from "./roms.ts";

/** No two tables have a byte in common, and each byte is a colour on any console. */
const table = (nth, length = 8) => Array.from({ length }, (_, at) => ((nth * 37 + at * 5) % 61) + 1);
const tables = (...labels) => Object.fromEntries(labels.map((label, nth) => [label, table(nth)]));

/** Pairs of a count and a byte, and then a zero. */
const RUNS = [3, 0x11, 1, 0x22, 4, 0x33, 0];
/** A count of literals and those bytes, or 0x80 plus a count and how far back to copy from. It ends with a zero. */
const REPEATS = [3, 0x41, 0x42, 0x43, 0x84, 2, 1, 0x44, 0];
const PACKED = { runs: RUNS, repeats: REPEATS };

const RUN_FROM_RAM = ["lynx", "c64"];

const inRam = (id, offset, length = 8) => ({ address: CONSOLES[id].ram + offset, length });
const inRegion = (region, offset, length = 8) => ({ region, offset, length });
const copied = (label, place, more) => ({
  label,
  place,
  how: "copied",
  at: 0,
  length: place.length,
  ...more,
});

/** Every CPU's program copies `plain`, unpacks `runs` and `repeats`, and looks `text` up in `font`. */
const common = (id, starts = !RUN_FROM_RAM.includes(id)) => [
  copied("plain", inRam(id, 0)),
  { label: "runs", place: inRam(id, 8), how: "unpacked", at: 1, length: 5, starts },
  { label: "repeats", place: inRam(id, 16), how: "unpacked", at: 1, length: 7, starts },
  copied("font", inRam(id, 24, 1), { at: 5, index: "text" }),
];
const COMMON_DATA = { plain: table(20), ...PACKED, text: [5], font: table(21) };

function mos(id) {
  const { ram } = CONSOLES[id];
  const pointer = { pce: "$2080", snes: "$80" }[id] ?? "$80";
  return `
    ldx #7
    copy: lda plain,x : sta ${ram},x : dex : bpl copy
    lda #<runs : sta ${pointer} : lda #>runs : sta ${pointer}+1
    ldy #0 : ldx #0
    run: lda (${pointer}),y : beq ran : sta ${pointer}+2 : iny : lda (${pointer}),y : iny
    fill: sta ${ram + 8},x : inx : dec ${pointer}+2 : bne fill : beq run
    ran: ldy #0 : ldx #0
    item: lda repeats,y : beq unpacked : iny : sta ${pointer}+2 : asl a : bcs again
    literal: lda repeats,y : iny : sta ${ram + 16},x : inx : dec ${pointer}+2 : bne literal : beq item
    again: lsr a : sta ${pointer}+2 : txa : sec : sbc repeats,y : iny : sty ${pointer}+3 : tay
    back: lda ${ram + 16},y : iny : sta ${ram + 16},x : inx : dec ${pointer}+2 : bne back
    ldy ${pointer}+3 : bne item
    unpacked: ldx text : lda font,x : pha : lda #0 : pla : sta ${ram + 24}`;
}

function zilog(id) {
  const { ram } = CONSOLES[id];
  const text = `
    ld hl, plain : ld de, ${ram} : ld b, 8
    copy: ld a, (hl) : inc hl : ld (de), a : inc de : dec b : jr nz, copy
    ld hl, runs
    run: ld a, (hl) : inc hl : or a : jr z, ran : ld b, a : ld a, (hl) : inc hl
    fill: ld (de), a : inc de : dec b : jr nz, fill : jr run
    ran: ld hl, repeats
    item: ld a, (hl) : inc hl : or a : jr z, unpacked : ld b, a : bit 7, b : jr nz, again
    literal: ld a, (hl) : inc hl : ld (de), a : inc de : dec b : jr nz, literal : jr item
    again: res 7, b : ld a, e : sub (hl) : inc hl : push hl : ld l, a : ld h, d
    back: ld a, (hl) : inc hl : ld (de), a : inc de : dec b : jr nz, back : pop hl : jr item
    unpacked: ld a, (text) : ld c, a : ld b, 0 : ld hl, font : add hl, bc : ld b, (hl) : push bc : pop af : ld (de), a`;
  return CONSOLES[id].set === "sm83" ? text.replaceAll("(", "[").replaceAll(")", "]") : text;
}

const M68000 = `
  lea plain(pc), a0 : movem.l (a0), d1-d2 : lea $ff0008, a1 : movem.l d1-d2, -8(a1)
  lea runs(pc), a0
  run: moveq #0, d0 : move.b (a0)+, d0 : beq ran : subq.w #1, d0 : move.b (a0)+, d1
  fill: move.b d1, (a1)+ : dbra d0, fill : bra run
  ran: lea repeats(pc), a0
  item: moveq #0, d0 : move.b (a0)+, d0 : beq unpacked : bmi again
  literal: move.b (a0)+, (a1)+ : subq.b #1, d0 : bne literal : bra item
  again: moveq #0, d1 : move.b (a0)+, d1 : movea.l a1, a2 : suba.w d1, a2 : andi.b #$7f, d0
  back: move.b (a2)+, (a1)+ : subq.b #1, d0 : bne back : bra item
  unpacked: move.b text(pc), d0 : lea font(pc), a0 : move.b 0(a0,d0.w), d1 : lsl.w #8, d1 : swap d1 : rol.l #8, d1 : move.b d1, (a1)`;

const ARM = `
  ldr r0, =plain : mov r1, #0x03000000 : ldmia r0, {r2, r3} : stmia r1!, {r2, r3}
  ldr r0, =runs
  run: ldrb r2, [r0], #1 : cmp r2, #0 : beq ran : ldrb r3, [r0], #1
  fill: strb r3, [r1], #1 : subs r2, r2, #1 : bne fill : b run
  ran: ldr r0, =repeats
  item: ldrb r2, [r0], #1 : cmp r2, #0 : beq unpacked : tst r2, #0x80 : moveq r4, #0 : ldrneb r4, [r0], #1 : and r2, r2, #0x7f
  next: cmp r4, #0 : ldreqb r3, [r0], #1 : ldrneb r3, [r1, -r4] : strb r3, [r1], #1 : subs r2, r2, #1 : bne next : b item
  unpacked: ldr r0, =text : ldrb r2, [r0] : ldr r0, =font : ldrb r3, [r0, r2] : orr r3, r2, r3, lsl #8 : mov r3, r3, lsr #8 : strb r3, [r1]`;

const mosPuts = (...pairs) => pairs.map(([port, value]) => `lda #${value} : sta ${port}`).join("\n");
const mosSends = (label, port, name = label) =>
  `ldx #0\n${name}_: lda ${label},x : sta ${port} : inx : cpx #8 : bne ${name}_`;
const mosCopies = (label, to) => mosSends(label, `${to},x`);

const ppuAt = (address) => mosPuts(["$2006", address >> 8], ["$2006", address & 0xff]);
const nes = {
  source: `${mos("nes")}
    ldy #3
    vblank: bit $2002 : bpl vblank : dey : bne vblank
    ${ppuAt(0x2000)}\n${mosSends("map", "$2007")}
    ${ppuAt(0x2100)}\n${mosSends("readBack", "$2007")}
    ${ppuAt(0x2100)} : lda $2007 : lda $2007 : lda $2007 : sta $340
    ${ppuAt(0x3f01)} : lda colours : sta $2007 : lda colours+1 : sta $2007
    ${mosCopies("sprites", "$210")}\n${mosPuts(["$2003", 0], ["$4014", 2])}`,
  data: tables("map", "readBack", "colours", "sprites"),
  chains: [
    copied("map", inRegion("nametables", 0)),
    copied("readBack", { address: 0x340, length: 1 }, { at: 1 }),
    copied("colours", inRegion("palette", 1, 2)),
    copied("sprites", inRegion("oam", 16), { by: "DMA" }),
  ],
};

const sm83Puts = (...pairs) => pairs.map(([port, value]) => `ld a, ${value} : ld [${port}], a`).join("\n");
const sm83Copies = (label, to, step = "inc de") =>
  `ld hl, ${label} : ld de, ${to} : ld b, 8\n${label}_: ld a, [hl+] : ld [de], a : ${step} : dec b : jr nz, ${label}_`;
const gb = (id) => ({
  source: `${zilog(id)}
    vblank: ld a, [$ff44] : cp 145 : jr nz, vblank
    ${sm83Puts(["$ff40", 0])}\n${sm83Copies("tiles", "$8010")}\n${sm83Copies("sprites", "$c100")}
    ${sm83Copies("dma", "$ff80")} : ld a, $c1 : ld b, 50 : call $ff80
    ${id === "gb" ? "" : `${sm83Puts(["$ff68", "$82"])}\n${sm83Copies("colours", "$ff69", "nop")}\n${sm83Copies("far", "$c200")}`}
    ${id === "gb" ? "" : sm83Puts(["$ff4f", 1], ["$ff51", "$c2"], ["$ff52", 0], ["$ff53", 1], ["$ff54", 0], ["$ff55", 0])}`,
  // The routine starts the DMA, and waits in high RAM until it is over.
  data: { ...tables("tiles", "sprites", "colours", "far"), dma: [0xe0, 0x46, 0x05, 0x20, 0xfd, 0xc9, 0, 0] },
  chains: [
    copied("tiles", inRegion("vram", 0x10)),
    copied("sprites", inRegion("oam", 0), { by: "DMA" }),
    ...(id === "gb"
      ? []
      : [copied("colours", inRegion("palette", 2)), copied("far", inRegion("vram", 0x2100), { by: "HDMA" })]),
  ],
});

const vdpAt = (command) => `ld a, ${command & 0xff} : out ($bf), a : ld a, ${command >> 8} : out ($bf), a`;
const sms = (id) => ({
  source: `${zilog(id)}
    ${vdpAt(0x8004)} : ${vdpAt(0x4020)} : ld hl, tiles : ld bc, $08be : otir
    ld hl, readBack : ld de, $c100 : ld bc, 8 : ldir : ld ix, $c100 : ld a, (ix+1) : exx : ex af, af' : exx : ex af, af' : out ($be), a
    ${vdpAt(0x0028)} : in a, ($be) : ld ($c040), a
    ${vdpAt(0xc002)} : ld hl, colours : ld bc, $02be : otir`,
  data: { ...tables("tiles", "readBack"), colours: [0x15, 0x0a] },
  chains: [
    copied("tiles", inRegion("vram", 0x20)),
    copied("readBack", { address: 0xc040, length: 1 }, { at: 1 }),
    copied("colours", id === "gg" ? inRegion("palette", 2, 2) : inRegion("palette", 4, 1)),
  ],
});

const snesDma = (mode, port, from) =>
  mosPuts(
    ["$4300", mode],
    ["$4301", port],
    ["$4302", `<${from}`],
    ["$4303", `>${from}`],
    ["$4304", 0],
    ["$4305", 8],
    ["$4306", 0],
    ["$420b", 1],
  );
const snes = {
  source: `sep #$30\n${mos("snes")}
    ${mosPuts(["$2100", "$80"], ["$2115", "$80"], ["$2116", 16], ["$2117", 0])}\n${snesDma(1, 0x18, "tiles")}
    rep #$30 : lda words : sta $2118 : lda words+2 : sta $2118
    ldx #moved : ldy #$400 : lda #7 : mvn #0, #0 : sep #$30
    ${mosPuts(["$2102", 0], ["$2103", 0])}\n${snesDma(0, 0x04, "$0400")}
    ${mosPuts(["$2121", 1])}\n${snesDma(0, 0x22, "colours")}\n${mosSends("moreColours", "$2122")}
    ${mosPuts(["$2181", 0], ["$2182", 0], ["$2183", 1])}\n${snesDma(0, 0x80, "work")}\n${mosSends("moreWork", "$2180")}
    lda factor : sta $4202 : lda #3 : sta $4203 : nop : nop : nop : nop : lda $4216 : sta $340
    ${mosPuts(["$2116", 64], ["$2117", 0])}\n${snesDma(1, 0x18, "readBack")}
    ${mosPuts(["$2116", 64], ["$2117", 0])} : lda $213a : sta $341`,
  data: tables("tiles", "words", "moved", "colours", "moreColours", "work", "moreWork", "factor", "readBack"),
  chains: [
    copied("tiles", inRegion("vram", 32), { by: "DMA" }),
    copied("words", inRegion("vram", 40, 4)),
    copied("moved", inRegion("oam", 0), { by: "DMA" }),
    copied("colours", inRegion("palette", 2), { by: "DMA" }),
    copied("moreColours", inRegion("palette", 10)),
    copied("work", { address: 0x7f0000, length: 8 }, { by: "DMA" }),
    copied("moreWork", { address: 0x7f0008, length: 8 }),
    { label: "factor", place: { address: 0x340, length: 1 }, how: "computed", at: 0, length: 1 },
    copied("readBack", { address: 0x341, length: 1 }, { at: 1 }),
  ],
};

const vdpSets = (...words) => words.map((word) => `move.w #${word}, (a4)`).join("\n");
const vdpCommand = (code, address) =>
  `move.l #${(((code & 3) << 30) | (address << 16) | ((code >> 2) << 4)) >>> 0}, (a4)`;
const dmaOver = (name) => `${name}: move.w (a4), d0 : btst #1, d0 : bne ${name}`;
const genesis = {
  source: `${M68000}
    lea $c00004, a4 : lea $c00000, a5
    ${vdpSets(0x8004, 0x8114, 0x8f02, 0x8578)}
    ${vdpCommand(1, 0x102)} : move.l tiles(pc), (a5) : move.l tiles+4(pc), (a5)
    ${vdpSets(0x9304, 0x9400, "$9500+((sent>>1)&255)", "$9600+(sent>>9)", 0x9700)}\n${vdpCommand(0x21, 0x40)}
    ${vdpCommand(1, 0x60)} : move.l twice(pc), (a5) : move.l twice+4(pc), (a5)
    ${vdpSets(0x8f01, 0x9308, 0x9560, 0x9600, 0x97c0)}\n${vdpCommand(0x30, 0x80)}\n${dmaOver("copying")}
    ${vdpSets(0x9308, 0x9780)}\n${vdpCommand(0x21, 0xa0)} : move.w filler(pc), (a5)\n${dmaOver("filling")}
    ${vdpSets(0x8f02)}\n${vdpCommand(3, 2)} : move.w colour(pc), (a5)
    ${vdpCommand(1, 0xc0)} : move.l readBack(pc), (a5) : ${vdpCommand(0, 0xc2)} : move.w (a5), $ff0040`,
  data: { ...tables("tiles", "sent", "twice", "filler", "readBack"), colour: [0x0e, 0x20] },
  chains: [
    copied("tiles", inRegion("vram", 0x102)),
    copied("sent", inRegion("vram", 0x40), { by: "DMA" }),
    copied("twice", inRegion("vram", 0x80), { by: "DMA" }),
    copied("filler", inRegion("vram", 0xa4, 4), { by: "DMA", length: 1 }),
    { label: "colour", place: inRegion("palette", 2, 2), how: "computed", at: 0, length: 2, change: 0x04 },
    copied("readBack", { address: 0xff0040, length: 2 }, { at: 2 }),
  ],
};

const swi = (number, from, to, count = 0) =>
  `ldr r0, =${from} : ldr r1, =${to} : ldr r2, =${count} : swi ${number << 16}`;
const unpacked = (label, place, at, length) => ({
  label,
  place,
  how: "unpacked",
  at,
  length,
  starts: true,
  by: "BIOS",
});
const gba = {
  source: `${ARM}
    ldr r0, =0x040000d4 : ldr r1, =sent : ldr r2, =0x06000020 : ldr r3, =0x84000002 : stmia r0, {r1-r3}
    ${swi(11, "cpuSet", 0x05000002, 4)}\n${swi(18, "lz77", 0x06000040)}\n${swi(20, "rle", 0x02000000)}
    ${swi(19, "huffman", 0x02000010)}\n${swi(16, "bits", 0x02000020, "widths")}
    ldr r0, =doubled : ldrb r0, [r0] : ldr r1, =0x06000060 : strb r0, [r1]`,
  data: {
    ...tables("sent", "cpuSet", "doubled"),
    lz77: [0x10, 8, 0, 0, 0x20, 0x51, 0x52, 0x20, 1, 0x53],
    rle: [0x30, 8, 0, 0, 0x82, 0x61, 2, 0x62, 0x63, 0x64],
    // The root has two leaves, and the first four bits are 0, 1, 1 and 0.
    huffman: [0x28, 4, 0, 0, 1, 0xc0, 0x71, 0x72, 0, 0, 0, 0x60],
    bits: [0x05],
    widths: [1, 0, 1, 4, 0, 0, 0, 0],
  },
  chains: [
    copied("sent", inRegion("vram", 0x20), { by: "DMA" }),
    copied("cpuSet", inRegion("palette", 2), { by: "BIOS" }),
    unpacked("lz77", inRegion("vram", 0x40), 5, 5),
    unpacked("rle", inRegion("ewram", 0), 5, 5),
    unpacked("huffman", inRegion("ewram", 0x10, 4), 6, 6),
    unpacked("bits", inRegion("ewram", 0x20, 4), 0, 1),
    copied("doubled", inRegion("vram", 0x60, 2), { length: 1 }),
  ],
};

const vdc = (register, value) => `st0 #${register} : st1 #${value & 0xff} : st2 #${value >> 8}`;
const pce = {
  source: `${mos("pce")}
    ${[
      [5, 0],
      [9, 0],
      [10, 0x202],
      [11, 0x31f],
      [12, 0xf02],
      [13, 0xef],
      [14, 3],
      [15, 0],
    ]
      .map((pair) => vdc(...pair))
      .join("\n")}
    ${vdc(0, 0x10)} : st0 #2 : tia tiles, $0002, 8 : tia sprites, $0002, 8 : tia twice, $0002, 8 : tia readBack, $0002, 8
    ${vdc(1, 0x1d)} : st0 #2 : lda $0002 : sta $2340 : lda $0003 : sta $2341
    ${vdc(19, 0x14)}\n${vdc(16, 0x18)}\n${vdc(17, 0x40)}\n${vdc(18, 3)}
    lda #1 : sta $0402 : stz $0403 : tia colour, $0404, 6
    tii moved, $2400, 8 : ldx #$90 : stz $2090 : set : ora flagged`,
  data: {
    ...tables("tiles", "sprites", "twice", "readBack", "moved", "flagged"),
    colour: [0x35, 1, 0x46, 0, 0x57, 1],
  },
  chains: [
    copied("tiles", inRegion("vram", 0x20)),
    copied("sprites", inRegion("oam", 0), { by: "DMA" }),
    copied("twice", inRegion("vram", 0x80), { by: "DMA" }),
    copied("readBack", { address: 0x2340, length: 2 }, { at: 2 }),
    copied("colour", inRegion("palette", 2, 6)),
    copied("moved", { address: 0x2400, length: 8 }),
    copied("flagged", { address: 0x2090, length: 1 }),
  ],
};

const withColour = (id, port, place, more) => ({
  source: `${mos(id)} : lda colour : sta ${port}`,
  data: { colour: [0x06] },
  chains: [copied("colour", place, { change: 0x02, ...more })],
});

const OWN = {
  nes,
  gb: gb("gb"),
  gbc: gb("gbc"),
  sms: sms("sms"),
  gg: sms("gg"),
  snes,
  genesis,
  gba,
  pce,
  atari2600: withColour("atari2600", "$09", inRegion("palette", 0, 1)),
  atari7800: withColour("atari7800", "$21", { address: 0x21, length: 1 }),
  lynx: withColour("lynx", "$fda1", inRegion("palette", 4, 1), { how: "computed" }),
  c64: withColour("c64", "$d020", { address: 0xd020, length: 1 }),
};

export function programOf(id) {
  const { source, data, chains } = OWN[id];
  return { source, data: { ...COMMON_DATA, ...data }, chains: [...common(id), ...chains] };
}
