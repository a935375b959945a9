/**
 * Checks each CPU's description against the core. A snippet runs on inputs from the ROM, and leaves eight bytes. Each
 * input is then changed in the ROM, and the bytes that change must be the ones that `origin` gave for it.
 */
import { expect } from "vitest";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { bytesAt, CONSOLES, numbersIn, romOf, started } from "./roms.ts";

const tab = useWorkspace();

const INPUTS = [0x5a, 0xc3, 0x96, 0x2d, 0x71, 0xe8, 0x1b, 0xb4];
const CHANGES = [0xff, 0x01, 0x80, 0x3c];
const each = (make) => INPUTS.map((_, at) => make(at)).join("\n");
/** A snippet that starts with `+` adds or compares, and carries between bytes, which are not followed. */
const snippets = (text) => text.trim().split(/\s*[|\n]\s*/);

const MOS = `tax | tay : tya : tax | asl a | lsr a : rol $80 | asl $81 : ror a | lsr $80 : ror $81 : ror $82 | ora $80 | and $81 | eor $82
  and #$0f : ora $81 | and #$f0 : lsr a : lsr a : lsr a : lsr a | +clc : adc $80 | +sec : sbc $81 | inc $80 : dex : iny | pha : txa : tay : pla : tax
  lsr a : php : clc : plp : rol $80 | ldx #1 : lda $80,x : sty $81,x | ldy #2 : ldx $80,y | eor #$55 | asl a : asl a : asl a : asl a : asl a : asl a : asl a : asl a`;
const CMOS = `${MOS} | stz $80 | phx : phy : plx : ply | tsb $80 | trb $81 | inc a`;
const mos = (list, zero = 0) => ({
  list: snippets(list),
  enter: (ram) => `${[0, 1, 2, 3, 4].map((at) => `lda ${ram + 3 + at} : sta ${zero + 0x80 + at}`).join("\n")}
    lda ${ram} : ldx ${ram + 1} : ldy ${ram + 2}`,
  leave: (to) => `sta ${to} : stx ${to + 1} : sty ${to + 2}
    ${[0, 1, 2, 3, 4].map((at) => `lda ${zero + 0x80 + at} : sta ${to + 3 + at}`).join("\n")}`,
  stage: (ram) => each((at) => `lda input${at} : sta ${ram + at}`),
});

const ZILOG = `ld b, c : ld h, a | rlca | rrca | srl b : rr c : rra | sla e : rl d : rla | sra l | rlc b | rrc c | and b | or c | xor d | xor a | cpl
  and $0f : or e | +add a, b | +sub c | add a, a : rl b | sla c : adc a, a | inc b : dec c | +inc de | add hl, hl : rla | +add hl, de | push bc : pop de
  srl b : push af : scf : pop af : rl c | set 3, b : res 0, c | ld hl, $c000 : ld b, (hl) : inc l : ld c, (hl) | ld hl, $c020 : ld (hl), b : rl (hl) : ld a, (hl) | srl b : sbc a, a`;
const zilog = (list, brackets = (text) => text) => ({
  list: snippets(brackets(list)),
  enter: (ram) =>
    brackets(
      `${[..."bcdehl"].map((name, at) => `ld a, (${ram + 1 + at}) : ld ${name}, a`).join("\n")} : ld a, (${ram}) : or a`,
    ),
  leave: (to) =>
    brackets(
      `ld (${to}), a\n${[..."bcdehl"].map((name, at) => `ld a, ${name} : ld (${to + 1 + at}), a`).join("\n")}`,
    ),
  stage: (ram) => brackets(each((at) => `ld a, (input${at}) : ld (${ram + at}), a`)),
});

const ARM = `mov r0, r1, lsl #8 | mov r0, r1, lsr #12 | mov r0, r1, asr #16 | mov r0, r1, ror #24 | mov r2, #20 : mov r0, r1, lsl r2 | mvn r0, r1 | and r0, r0, r1
  orr r0, r0, r1, lsl #16 | eor r0, r0, r1 | bic r0, r0, r1 | and r0, r0, #0xff00 | bic r0, r0, #0xff0000 | orr r0, r0, #0x80 | +add r0, r0, r1 | +rsb r0, r0, r1 | +mul r0, r1, r0
  cmp r0, r0 : movne r0, r1 | cmp r0, r0 : moveq r0, r1 | ldrb r0, [r4, #5] | ldrh r0, [r4, #6] | ldrsb r0, [r4, #1] | ldrsh r0, [r4, #4] | ldr r0, [r4, #5]
  mov r2, #1 : ldr r0, [r4, r2, lsl #2] | add r2, r4, #8 : ldmda r2, {r0-r2} | add r2, r4, #32 : stmib r2!, {r0, r1} : ldr r0, [r2], #-4 : ldr r1, [r2]
  add r2, r4, #32 : str r0, [r2] : strh r1, [r2, #2] : strb r1, [r2] : swp r1, r1, [r2] | push {r0, r1} : pop {r1} : pop {r0}`;
const THUMB = `lsls r0, r1, #24 : lsrs r0, r0, #24 | asrs r0, r1, #8 | movs r2, #8 : rors r0, r2 | movs r2, #12 : lsrs r0, r2 | adds r0, r1, #0 | mov r8, r0 : mov r1, r8 | ands r0, r1
  movs r2, #255 : ands r0, r2 | orrs r0, r1 | eors r0, r1 | bics r0, r1 | mvns r0, r1 | +negs r0, r1 | +subs r0, r0, r1 | +muls r0, r1 | ldrb r0, [r4, #7] | ldrh r0, [r4, #2]
  movs r2, #6 : ldrsh r0, [r4, r2] | movs r2, #3 : ldrb r1, [r4, r2] | push {r0, r1} : ldr r0, [sp, #4] : str r1, [sp, #4] : pop {r1, r2} | movs r2, #32 : adds r2, r4 : stmia r2!, {r0, r1} : ldr r0, [r4, #36]
  strh r1, [r4, #30] : strb r0, [r4, #31] : ldrh r0, [r4, #30]`;
const inThumb = (snippet, at) =>
  snippet
    .replace(/^\+?/, `$&adr r2, t${at} + 1 : bx r2\n.thumb\nt${at}: `)
    .concat(`\n.balign 4\nbx pc\nnop\n.arm`);

const CPUS = {
  nes: mos(`${MOS} | lax $80 | sax $81 | slo $80 | sre $81`),
  lynx: mos(`${CMOS} | smb3 $80`),
  pce: mos(
    `${CMOS} | sax | say | sxy | cla | tii $0080, $0082, 2 | tdd $0081, $0084, 2`
      .replaceAll("$8", "$208")
      .replaceAll("$008", "$208"),
    0x2000,
  ),
  snes: {
    ...mos(`${CMOS} | txy | xba : lda $80 : xba : tax : xba
      ${["lda $80 : sta $82", "lda $80 : xba : sta $80", "asl $80 : rol $82", "lda $80 : lsr a : sta $82", "ldx $80 : txy : sty $83", "pei ($80) : pla : sta $83", "lda $80 : pha : lda 1,s : sta $82 : pla", "lda $80 : and #$0ff0 : ora $82 : sta $82"].map((one) => `rep #$30 : ${one} : sep #$30 : lda #0 : tax : tay`).join("|")}`),
    stage: (ram) => `sep #$30\n${each((at) => `lda input${at} : sta ${ram + at}`)}`,
  },
  gb: zilog(
    `${ZILOG} | swap b | ld hl, $c000 : ld a, (hl+) : ld b, (hl) | ld c, $90 : ldh (c), a : ld a, b : ldh a, ($ff90) : ld d, a`,
    (text) => text.replaceAll("(", "[").replaceAll(")", "]"),
  ),
  sms: zilog(`${ZILOG} | ex de, hl | push bc : exx : pop de : push de : exx : pop hl | push bc : ex (sp), hl : pop bc | neg | ld hl, ($c006) | ld ($c020), de : ld bc, ($c020)
    push bc : pop ix : ld a, ixl : ld d, ixh | ld iy, $c020 : ld (iy-1), h : srl (iy-1) : ld l, (iy-1) | ld hl, $c020 : ld (hl), b : rld : ld b, (hl) | ld hl, $c020 : ld (hl), b : rrd : ld b, (hl)
    ld hl, $c003 : ld de, $c021 : ld bc, 2 : lddr : ld bc, ($c020) | ld i, a : ld a, b : ld a, i : ld c, a | sla b : adc hl, hl`),
  genesis: {
    list: snippets(`move.b d1, d0 | move.w d1, d0 | swap d0 | exg d0, d1 | ext.w d0 | ext.l d0 | clr.w d0 | not.l d1 | +neg.w d0 | lsl.l #8, d0 | lsr.w #4, d0 | asr.l #8, d1 | ror.l #4, d0 | rol.w #8, d1
      moveq #20, d2 : lsr.l d2, d0 | lsl.w #1, d0 : roxl.w #1, d1 | lsr.l #1, d0 : roxr.b #1, d1 | add.w d0, d0 : addx.w d1, d1 | and.l d1, d0 | or.w d1, d0 | eor.b d1, d0 | andi.l #$00ff0f00, d0 | ori.w #$8000, d0
      +add.l d1, d0 | +subq.w #2, d0 | +mulu.w d1, d0 | bset #9, d0 : bchg #1, d1 | move.b 5(a4), d0 | moveq #4, d2 : move.w 2(a4,d2.w), d0 | movea.w d0, a0 : move.l a0, d1 | movea.l d0, a0 : lea (a0), a1 : move.l a1, d1
      lea 32(a4), a0 : move.l d0, (a0)+ : move.w -(a0), d1 | lea 32(a4), a0 : move.l d0, (a0) : move.w (a0)+, (a0)+ : move.l 32(a4), d1 | movep.l 1(a4), d0 | movem.w (a4), d0-d1
      movem.l d0-d1, -(sp) : move.l (sp)+, d1 : move.l (sp)+, d0 | move.w d1, 32(a4) : lsr.w 32(a4) : or.w d0, 32(a4) : move.w 32(a4), d0 | movea.l d0, a6 : link a6, #-4 : unlk a6 : move.l a6, d1 | movea.l d0, a0 : exg d1, a0`),
    enter: (ram) => `lea ${ram}, a4 : movem.l (a4), d0-d1`,
    leave: (to) => `movem.l d0-d1, ${to}`,
    stage: (ram) => each((at) => `move.b input${at}, ${ram + at}`),
  },
  gba: {
    list: [...snippets(ARM), ...snippets(THUMB).map(inThumb)],
    enter: () => "ldmia r4, {r0, r1}",
    leave: () => "stmia r5!, {r0, r1}",
    stage: (ram) =>
      `mov r4, #${ram} : add r5, r4, #64\n${each((at) => `ldr r0, =input${at} : ldrb r0, [r0] : strb r0, [r4, #${at}]`)}\nb staged\n.pool\nstaged:`,
  },
};

slowTest.each(Object.keys(CPUS))(
  "%s: an input is named for exactly the bytes that it changes",
  async (id) => {
    const { list, enter, leave, stage } = CPUS[id];
    const { ram } = CONSOLES[id];
    const resultAt = (nth) => ram + 64 + 8 * nth;
    const runs = list.map(
      (snippet, nth) => `${enter(ram)}\n${snippet.replace(/^\+/, "")}\n${leave(resultAt(nth))}`,
    );
    // The inputs lie apart, so that each is an origin of its own.
    const data = Object.fromEntries(INPUTS.map((value, at) => [`input${at}`, [value, ...Array(15).fill(0)]]));
    const { rom, offsetOf } = await romOf(id, [stage(ram), ...runs].join("\n"), data);
    const all = { address: resultAt(0), length: 8 * list.length };
    const call = await started(tab, id, rom);
    const before = await bytesAt(call, all);

    const trials = [];
    for (const at of INPUTS.keys())
      for (const change of CHANGES) {
        const value = INPUTS[at] ^ change;
        const after = await bytesAt(
          await started(tab, id, rom.with(offsetOf(`input${at}`), value), "other"),
          all,
        );
        trials.push({ at, value, after });
      }

    for (const [nth, snippet] of list.entries()) {
      const { origins, others = [] } = await call("watch", {
        op: "origin",
        address: resultAt(nth),
        length: 8,
        limit: 100,
      });
      expect
        .soft(
          others.filter(({ from }) => from === "unknown"),
          snippet,
        )
        .toEqual([]);
      for (const at of INPUTS.keys()) {
        const own = origins.filter(({ romOffset }) => Number(romOffset) === offsetOf(`input${at}`));
        const named = [...new Set(own.flatMap(({ bytes }) => numbersIn(bytes)))].sort();
        const tried = trials.filter((trial) => trial.at === at);
        const changed = [...Array(8).keys()].filter((byte) =>
          tried.some(({ after }) => after[8 * nth + byte] !== before[8 * nth + byte]),
        );
        const what = `${snippet}, input ${at}`;
        if (snippet.startsWith("+")) expect.soft(named.length > 0, what).toBe(changed.length > 0);
        else expect.soft(named, what).toEqual(changed);
        for (const byte of own.flatMap(({ unchanged, bytes }) => (unchanged ? numbersIn(bytes) : [])))
          expect
            .soft(
              tried.map(({ after }) => after[8 * nth + byte]),
              what,
            )
            .toEqual(tried.map(({ value }) => value));
      }
    }
  },
  300_000,
);
