/** Edits that give a probe one real mistake, with the causes that it must get, in order, and words that the first must have. */
const skip = (...lines) => Object.fromEntries(lines.map((line) => [line, ""]));
const before = (line, text) => ({ [line]: `${text} / &&` });

const nes = (text) => before("sta signature+1", text);
const nesFill = (high, value, count) =>
  `lda #${high} / sta $2006 / lda #0 / sta $2006 / lda #${value} / ldx #${count} / : sta $2007 / dex / bne :-`;
const gb = (text) => before("ld a, #0x91", text);
const sms = (text) => before("ld de, #0x81E0", text);
const DISPLAY_ON = "move.w #0x8164, (a1)";
const genesis = (text) => before(DISPLAY_ON, text);
const genesisHandler = {
  ".rept 28": ".long ignore, ignore, trap / .rept 25",
  "readPad:": "trap: bra.s trap / &&",
};
const snes = (text) => before("put TM, 1", text);
const gba = (text) => before("ldr r0, =0x0404", text);
const gbaControl = (value) => ({ "ldr r0, =0x0404": `ldr r0, =${value}` });
const pce = (text) => before("vdc 5, $0088", text);
const c64 = (text) => before("frame:", text);
const c64Hidden = (text) => c64(`lda #$0B / sta $D011 / ${text}`);

export const MISTAKES = [
  ["nes", "PPUMASK left at 0", "renderingOff", /\$2001\) is \$00/, { "lda #$0A": "lda #0" }],
  [
    "nes",
    "only sprites on",
    "layersOff",
    /No background/,
    { "lda #$0A": "lda #$10", ...nes("lda #$FF / ldx #0 / : sta $2004 / dex / bne :-") },
  ],
  ["nes", "a black palette", "emptyPalette", /All \d+ colours/, nes(nesFill(0x3f, 15, 32))],
  ["nes", "ink like the backdrop", "emptyPalette", /look the same/, { "lda #$2A": "lda #$16" }],
  ["nes", "the wrong pattern table", "noTiles", /2 different tiles/, { "lda #$80": "lda #$90" }],
  ["nes", "no nametable", "emptyMap", /is tile 0/, { "lda #1": "lda #0" }],
  ["nes", "the other nametable shown", "scrolledAway", /\(0, 240\)/, { "lda #$80": "lda #$82" }],
  [
    "nes",
    "a wait for an NMI that is off",
    "interruptsOff cpuStuck renderingOff",
    /PPUCTRL/,
    nes(": lda counter / beq :-"),
  ],
  ["nes", "a wait for sprite 0", "neverReady cpuStuck renderingOff", /sprite 0/, nes(": bit $2002 / bvc :-")],
  [
    "nes",
    "the APU's interrupt left on",
    "interruptStorm renderingOff",
    /times a frame/,
    nes("lda #0 / sta $4017 / cli / : lda counter / beq :-"),
  ],
  [
    "nes",
    "a jump into empty ROM",
    "crashed renderingOff",
    /brk/,
    { ...nes("jmp $E000"), ".word nmi, reset, ignore": ".word nmi, reset, $E000" },
  ],
  ["nes", "a jam", "crashed renderingOff", /stops it/, nes(".byte 2")],
  [
    "nes",
    "the NMI's vector at reset",
    "restarting renderingOff",
    /start-up code/,
    { ".word nmi, reset, ignore": ".word reset, reset, ignore", "lda #$0A": "lda #0" },
  ],

  [
    "gb",
    "the display left off",
    "renderingOff",
    /LCDC/,
    { "ld a, #0x91": "ld a, #0x11", "frame: halt": "frame: nop" },
  ],
  ["gb", "the background off", "layersOff", /No background/, { "ld a, #0x91": "ld a, #0x90" }],
  ["gb", "BGP at 0", "emptyPalette", /colours/, { "ld a, #0xE4": "xor a" }],
  ["gbc", "only BGP written", "videoSetup emptyPalette", /CGB flag/, skip("ldh (BCPD), a")],
  ["gb", "signed tile numbers", "noTiles", /different tiles/, { "ld a, #0x91": "ld a, #0x81" }],
  [
    "gb",
    "a wait for LY with the display off",
    "neverReady cpuStuck renderingOff",
    /LY/,
    gb("6$: ldh a, (LY) / cp #144 / jr nz, 6$"),
  ],
  [
    "gb",
    "a wait for STAT with the stack in the sprite table",
    "neverReady cpuStuck renderingOff",
    /display/,
    gb("ld sp, #0xFEA0 / 6$: ldh a, (0x41) / and #2 / jr z, 6$"),
  ],
  [
    "gbc",
    "a wait for infrared light",
    "neverReady cpuStuck renderingOff",
    /infrared/,
    gb("6$: ldh a, (0x56) / and #2 / jr nz, 6$"),
  ],
  ["gb", "HALT with IE at 0", "interruptsOff cpuStuck renderingOff", /IE/, gb("halt / nop")],
  ["gb", "a jump into empty ROM", "crashed renderingOff", /rst/, gb("jp 0x1000")],

  [
    "sms",
    "the display left off",
    "renderingOff",
    /register 1 is \$A0/,
    { "ld de, #0x81E0": "ld de, #0x81A0" },
  ],
  ["sms", "mode 4 not set", "videoSetup", /register 0/, sms("ld de, #0x8000 / call command")],
  ["sms", "no colours", "emptyPalette", /colours/, { ".db 0x03, 0x0C": ".db 0, 0" }],
  ["gg", "no colours", "emptyPalette", /colours/, { ".dw 0x00F, 0x0F0": ".dw 0, 0" }],
  ["gg", "no tile", "noTiles", /different tiles/, { ".db 0xFF, 0, 0, 0": ".db 0, 0, 0, 0" }],
  [
    "sms",
    "HALT with no EI",
    "interruptsOff cpuStuck renderingOff",
    /Z80/,
    sms("ld de, #0x81A0 / call command / halt"),
  ],
  [
    "sms",
    "a handler that reads no status",
    "interruptStorm renderingOff",
    /0x0038/,
    { ...skip("in a, (VDP_CONTROL)"), "ld de, #0x81E0": "ld de, #0x81A0" },
  ],
  [
    "sms",
    "a stack in ROM",
    "badStack renderingOff",
    /not in RAM/,
    sms("ld sp, #0x310 / 6$: call 7$ / 7$: pop hl / jr 6$"),
  ],

  [
    "genesis",
    "the display left off",
    "renderingOff",
    /register 1 is \$24/,
    { [DISPLAY_ON]: "move.w #0x8124, (a1)" },
  ],
  [
    "genesis",
    "no address step",
    "videoSetup noTiles",
    /register 15/,
    {
      "move.l #0x8C818F02, (a1)": "move.w #0x8C81, (a1)",
      "1:move.l #0x11111111, (a0)": "1: move.l #0x11110000, (a0)",
    },
  ],
  ["genesis", "no colours", "emptyPalette", /All 64 colours/, skip("move.l #0x000E00E0, (a0)")],
  [
    "genesis",
    "a wait with SR masked",
    "interruptsOff cpuStuck renderingOff",
    /SR is \$27/,
    genesis("move.w #0x8124, (a1) / 1: tst.b counter / beq.s 1b"),
  ],
  [
    "genesis",
    "a wait for the Z80's bus",
    "neverReady cpuStuck renderingOff",
    /Z80/,
    genesis("move.w #0x100, 0xA11100 / 1: btst #0, 0xA11100 / bne.s 1b"),
  ],
  [
    "genesis",
    "an illegal instruction",
    "crashed cpuStuck renderingOff",
    /illegal/,
    { ...genesis("illegal"), ...genesisHandler },
  ],

  [
    "snes",
    "forced blank",
    "renderingOff",
    /\$8F/,
    { "sta register": "&& / .if register = INIDISP / ora #$80 / sta register / .endif" },
  ],
  [
    "snes",
    "no brightness",
    "fadedOut",
    /brightness/,
    { "lda #value": ".if register = INIDISP / lda #value & $80 / .else / && / .endif" },
  ],
  ["snes", "no layer", "layersOff", /212C/, { "put TM, 1": "put TM, 0" }],
  ["snes", "the colour window", "videoSetup", /CGWSEL/, snes("put $2130, $C0")],
  ["snes", "tiles at another address", "noTiles", /different tiles/, snes("put $210B, 4")],
  [
    "snes",
    "a wait for the sound CPU",
    "neverReady cpuStuck renderingOff layersOff",
    /sound CPU/,
    snes("lda #$CC / : cmp $2140 / bne :-"),
  ],
  ["snes", "WAI with no NMI", "interruptsOff cpuStuck renderingOff layersOff", /NMITIMEN/, snes("wai")],
  ["snes", "no XCE", "crashed fadedOut layersOff", /emulation mode/, { xce: "", "ldx #$1FFF": "ldx #$00FF" }],

  ["gba", "forced blank", "renderingOff", /white/, gbaControl(0x484)],
  ["gba", "a bitmap without BG2", "layersOff", /mode 4/, gbaControl(0x104)],
  ["gba", "an empty window", "videoSetup", /WININ/, gbaControl(0x2404)],
  [
    "gba",
    "a full fade",
    "fadedOut",
    /BLDY/,
    gba("mov r0, #0xFF / strh r0, [r5, #0x50] / mov r0, #16 / strh r0, [r5, #0x54]"),
  ],
  ["gba", "no colours", "emptyPalette", /colours/, skip("str r0, [r1]")],
  ["gba", "no pixels", "nothingDrawn", /bitmap/, { "ldr r0, =0x0101": "mov r0, #0" }],
  [
    "gba",
    "VBlankIntrWait with no interrupt",
    "interruptsOff cpuStuck renderingOff layersOff",
    /DISPSTAT/,
    gba("swi 0x50000"),
  ],
  ["gba", "a jump into empty RAM", "crashed renderingOff layersOff", /empty/, gba("mov pc, #0x02000000")],
  [
    "gba",
    "a handler that does not write IF",
    "interruptStorm renderingOff layersOff",
    /times a frame/,
    gba(
      "adr r0, 3f / str r0, [r5, #-4] / mov r0, #8 / strh r0, [r5, #4] / mov r0, #1 / str r0, [r5, #0x200] / str r0, [r5, #0x208] / 2: b 2b / 3: bx lr",
    ),
  ],
  [
    "gba",
    "an end before any picture",
    "cpuStuck renderingOff layersOff",
    /only this/,
    gba("mov sp, pc / 2: b 2b"),
  ],
  [
    "gba",
    "a stack in ROM",
    "badStack renderingOff layersOff",
    /not in RAM/,
    gba("2: mov sp, pc / push {r0} / b 2b"),
  ],
  ["gba", "an undefined instruction", "crashed renderingOff layersOff", /undefined/, gba(".word 0xE7F000F0")],
  [
    "gba",
    "a counter in ROM",
    "cpuStuck memoryMap emptyMap",
    /only this/,
    gba(
      "mov r0, #0x100 / strh r0, [r5] / ldr r1, =0x08000200 / 2: ldr r0, [r1, #4] / add r0, #1 / str r0, [r1, #4] / cmp r0, #9 / bne 2b",
    ),
  ],
  [
    "gba",
    "a frame buffer where there is no memory",
    "memoryMap nothingDrawn",
    /\$00600002, where/,
    {
      "ldr r0, =0x0101": "mov r0, #0",
      "ldrb r0, [r4, #SCRATCH]": "mov r1, #0x00600000 / strh r0, [r1, #2] / &&",
    },
  ],
  [
    "gba",
    "its data cut off",
    "damagedRom crashed renderingOff layersOff",
    /from byte 36864/,
    {
      ...gba("mov pc, #0x03000000"),
      ".org 0x200": ".word 0x08008000, 0x03000000, 0x03001000, 0x08009000, 0x03001000, 0x03001100 / &&",
    },
  ],

  ["pce", "both layers off", "renderingOff", /register 5/, { "vdc 5, $0088": "vdc 5, 8" }],
  [
    "pce",
    "no timing",
    "interruptStorm videoSetup",
    /times a frame/,
    {
      "vdc 11, $041F": "vdc 11, 0",
      // The border gets the backdrop's colour. With another, the display shows as a thin stripe.
      "tii colours+4, $0404, 2": "&& / stz $0402 / lda #1 / sta $0403 / tii colours+2, $0404, 2",
    },
  ],
  ["pce", "no colours", "emptyPalette", /colours/, { ".word 0, $0038, $01C0": ".word 0, 0, 0" }],
  [
    "pce",
    "a wait with the I flag set",
    "interruptsOff cpuStuck renderingOff",
    /I flag/,
    pce("vdc 5, 8 / : lda counter / beq :-"),
  ],
  [
    "pce",
    "a status read from the zero page",
    "interruptStorm renderingOff",
    /times a frame/,
    { "lda a:$0000": "lda $00", "vdc 5, $0088": "vdc 5, 8" },
  ],
  [
    "pce",
    "no RAM mapped",
    "memoryMap badStack renderingOff",
    /Page 1/,
    { "map 1, $F8": "map 1, 1", ...pce("jsr selectScroll") },
  ],

  ["atari2600", "VBLANK left set", "renderingOff", /VBLANK/, before("lda #$44", "lda #2 / sta $01")],
  ["atari2600", "no VSYNC", "videoSetup", /VSYNC/, skip("sta VSYNC")],
  ["atari2600", "no colours", "emptyPalette", /COLUBK/, skip("sta COLUBK", "sta COLUPF")],
  ["atari2600", "no playfield", "nothingDrawn", /playfield/, skip("sta PF1")],

  ["atari7800", "DMA left off", "renderingOff", /CTRL/, { "lda #$40": "lda #$60" }],
  ["atari7800", "no DPPH", "videoSetup", /DPPH/, skip("sta DPPH")],
  ["atari7800", "no colours", "emptyPalette", /palettes/, skip("sta BACKGRND", "sta P0C3", "jsr paint")],
  [
    "atari7800",
    "an empty list",
    "nothingDrawn",
    /\$1800/,
    { ".byte <solid, 32 - 4, >solid, 32, 0, 0": ".byte 0, 0" },
  ],

  ["lynx", "DMA left off", "renderingOff", /DISPCTL/, { cld: "&& / stz DISPCTL", "lda #$0D": "lda #$0C" }],
  ["lynx", "a stopped timer", "videoSetup", /Timer 0/, { "lda #$18": "lda #0" }],
  ["lynx", "no colours", "emptyPalette", /2 pens/, { "lda #$0F": "lda #0", ...skip("jsr paint") }],
  ["lynx", "the other buffer shown", "nothingDrawn", /\$6000/, { "lda #>screen": "lda #$60" }],

  ["c64", "the display off", "renderingOff", /\$0B/, c64Hidden("")],
  ["c64", "a mode that is not one", "videoSetup", /only black/, c64("lda #$7B / sta $D011")],
  ["c64", "ink like the background", "emptyPalette", /colour, 2/, { "lda #GREEN": "lda #RED" }],
  ["c64", "only spaces, in a border", "emptyMap", /character 32/, { "lda #$A0": "inc $D020 / lda #$20" }],
  [
    "c64",
    "a raster interrupt never acknowledged",
    "interruptStorm renderingOff",
    /0xFF48/,
    c64Hidden("lda #1 / sta $D01A / cli"),
  ],
  [
    "c64",
    "the KERNAL banked out",
    "memoryMap crashed renderingOff",
    /KERNAL/,
    c64Hidden("lda #$35 / sta $01 / cli / : jmp :-"),
  ],
];
