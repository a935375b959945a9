; Sound has a CPU of its own, the SPC700, which alone reaches the DSP. This gives it a sample, and a program
; that sets the DSP's registers as the main CPU asks.
        .export _spc_start, _dsp_write
        .import popa

; Four bytes each way between the CPUs, as the main one sees them.
APUIO0 = $2140
APUIO1 = $2141
APUIO2 = $2142
APUIO3 = $2143

; The SPC700's addresses.
DSP_ADDRESS = $F2
DSP_DATA    = $F3
PORT0       = $F4
PORT1       = $F5
PORT2       = $F6
ORIGIN      = $0200             ; snes.h has its page as SAMPLE_DIRECTORY

; ca65 does not know the SPC700, so here are the instructions that the program needs.
.define spc_mov_a_value(value)  .byte $E8, value
.define spc_mov_a_from(address) .byte $E4, address
.define spc_mov_a_to(address)   .byte $C4, address
.define spc_mov(to, from)       .byte $FA, from, to
.define spc_cmp_a(address)      .byte $64, address
.define spc_beq(label)          .byte $F0, <(label - * - 1)
.define spc_bra(label)          .byte $2F, <(label - * - 1)
.define in_spc(label)           (ORIGIN + label - image)

        .rodata
image:  .word in_spc(square), in_spc(square) ; the directory: where sample 0 starts, and where it loops

; One BRR block, which loops: a square wave of 16 samples, and so 2,000 Hz at a pitch of $1000.
square: .byte $B3, $77, $77, $77, $77, $99, $99, $99, $99

; A new number in port 0 asks for a write. The same number is sent back when it is done.
program:
        spc_mov_a_value <LAST_MESSAGE
wait:   spc_cmp_a PORT0
        spc_beq wait
        spc_mov DSP_ADDRESS, PORT1
        spc_mov DSP_DATA, PORT2
        spc_mov_a_from PORT0
        spc_mov_a_to PORT0
        spc_bra wait

SIZE = * - image
LAST_MESSAGE = SIZE + 1         ; skipping a number ends the upload
        .assert SIZE < 255, error, "spc_start counts the bytes in X, and so takes fewer than 255."

        .code
; Speaks to the SPC700's boot ROM.
_spc_start:
        lda #$AA
@ready: cmp APUIO0
        bne @ready
        lda #<ORIGIN
        sta APUIO2
        lda #>ORIGIN
        sta APUIO3
        lda #$CC
        sta APUIO1              ; not zero: bytes follow
        jsr send

        ldx #0
@byte:  lda image, x
        sta APUIO1
        txa
        jsr send
        inx
        cpx #<SIZE
        bne @byte

        lda #<in_spc(program)
        sta APUIO2
        lda #>in_spc(program)
        sta APUIO3
        lda #0
        sta APUIO1              ; zero: jump there
        lda #<LAST_MESSAGE
        jmp send

; void dsp_write(uint8_t address, uint8_t value)
_dsp_write:
        sta APUIO2
        jsr popa
        sta APUIO1
        ldx APUIO0
        inx
        txa

send:   sta APUIO0
@echo:  cmp APUIO0
        bne @echo
        rts
