import { before, skip } from "../../support/edits.ts";

const atStart = (text) => before("ldr r0, =0x0404", text);
const gbaControl = (value) => ({ "ldr r0, =0x0404": `ldr r0, =${value}` });

export default [
  ["forced blank", "renderingOff", /white/, gbaControl(0x484)],
  ["a bitmap without BG2", "layersOff", /mode 4/, gbaControl(0x104)],
  ["an empty window", "videoSetup", /WININ/, gbaControl(0x2404)],
  [
    "a full fade",
    "fadedOut",
    /BLDY/,
    atStart("mov r0, #0xFF / strh r0, [r5, #0x50] / mov r0, #16 / strh r0, [r5, #0x54]"),
  ],
  ["no colours", "emptyPalette", /colours/, skip("str r0, [r1]")],
  ["no pixels", "nothingDrawn", /bitmap/, { "ldr r0, =0x0101": "mov r0, #0" }],
  [
    "VBlankIntrWait with no interrupt",
    "interruptsOff cpuStuck renderingOff layersOff",
    /DISPSTAT/,
    atStart("swi 0x50000"),
  ],
  ["a jump into empty RAM", "crashed renderingOff layersOff", /empty/, atStart("mov pc, #0x02000000")],
  [
    "a handler that does not write IF",
    "interruptStorm renderingOff layersOff",
    /times a frame/,
    atStart(
      "adr r0, 3f / str r0, [r5, #-4] / mov r0, #8 / strh r0, [r5, #4] / mov r0, #1 / str r0, [r5, #0x200] / str r0, [r5, #0x208] / 2: b 2b / 3: bx lr",
    ),
  ],
  [
    "an end before any picture",
    "cpuStuck renderingOff layersOff",
    /only this/,
    atStart("mov sp, pc / 2: b 2b"),
  ],
  [
    "a stack in ROM",
    "badStack renderingOff layersOff",
    /not in RAM/,
    atStart("2: mov sp, pc / push {r0} / b 2b"),
  ],
  ["an undefined instruction", "crashed renderingOff layersOff", /undefined/, atStart(".word 0xE7F000F0")],
  [
    "a counter in ROM",
    "cpuStuck memoryMap emptyMap",
    /only this/,
    atStart(
      "mov r0, #0x100 / strh r0, [r5] / ldr r1, =0x08000200 / 2: ldr r0, [r1, #4] / add r0, #1 / str r0, [r1, #4] / cmp r0, #9 / bne 2b",
    ),
  ],
  [
    "a frame buffer where there is no memory",
    "memoryMap nothingDrawn",
    /\$00600002, where/,
    {
      "ldr r0, =0x0101": "mov r0, #0",
      "ldrb r0, [r4, #SCRATCH]": "mov r1, #0x00600000 / strh r0, [r1, #2] / &&",
    },
  ],
  [
    "its data cut off",
    "damagedRom crashed renderingOff layersOff",
    /from byte 36864/,
    {
      ...atStart("mov pc, #0x03000000"),
      ".org 0x200": ".word 0x08008000, 0x03000000, 0x03001000, 0x08009000, 0x03001000, 0x03001100 / &&",
    },
  ],
];
