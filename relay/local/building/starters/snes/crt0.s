; The cartridge's header, the vectors, and what runs before main().
; cc65 writes 6502 code, so C runs with 8-bit registers, in bank 0.
        .p816
        .smart
        .export   __STARTUP__ : absolute = 1
        .export   _crt0_vblanks, _crt0_wait_vblank
        .import   _main, copydata, initlib, __STACK_START__, __STACK_SIZE__
        .include  "zeropage.inc"

INIDISP  = $2100
VMAIN    = $2115
VMADDL   = $2116
VMDATAL  = $2118
CGADD    = $2121
CGDATA   = $2122
COLDATA  = $2132
SETINI   = $2133
WMDATA   = $2180
WMADDL   = $2181
WMADDH   = $2183
NMITIMEN = $4200
MDMAEN   = $420B
HDMAEN   = $420C
RDNMI    = $4210
DMAP0    = $4300
A1T0L    = $4302
A1B0     = $4304
DAS0L    = $4305

; Sends zeros to a port by DMA. `mode` is 0 for one register and 1 for a pair. A size of 0 is 64 KB.
.macro  clear port, mode, size
        ldx #<port << 8 | $08 | mode
        stx DMAP0
        ldx #size
        stx DAS0L
        lda #1
        sta MDMAEN
.endmacro

        .segment "HEADER"
        .byte "GAME                 "   ; 21 letters
        .byte $20               ; LoROM
        .byte $00               ; no RAM or other chip
        .byte 7                 ; 2 ^ 7 KB of ROM
        .byte 0
        .byte $01               ; NTSC
        .byte 0, 0
        .word $FFFF, $0000      ; the checksum's complement, and the checksum

        .segment "VECTORS"      ; COP, BRK, ABORT, NMI, RESET and IRQ
        .addr 0, 0, crashed, crashed, crashed, nmi, 0, crashed
        .addr 0, 0, crashed, 0, crashed, crashed, reset, crashed ; in the 6502's mode

        .bss
_crt0_vblanks: .res 1

        .segment "STARTUP"
reset:  sei
        clc
        xce
        rep #$38                ; 16-bit registers, and no decimal mode
        ldx #$01FF
        txs
        lda #0
        tcd
        sep #$20
        stz NMITIMEN
        stz HDMAEN
        lda #$80
        sta INIDISP             ; the screen off

        ldx #SETINI - INIDISP
@clear_ppu:                     ; twice, as some registers take two bytes
        stz INIDISP, x
        stz INIDISP, x
        dex
        bne @clear_ppu
        lda #$E0
        sta COLDATA
        lda #$80
        sta VMAIN               ; the address steps after a word's high byte

        ldx #.loword(zero)
        stx A1T0L
        stz A1B0
        ldx #0
        stx VMADDL
        stx WMADDL
        stz WMADDH
        stz CGADD
        clear VMDATAL, 1, 0
        clear CGDATA, 0, 512
        clear WMDATA, 0, 0      ; both halves of RAM, and so the bss
        clear WMDATA, 0, 0

        ldx #__STACK_START__ + __STACK_SIZE__
        stx sp
        sep #$30
        jsr copydata
        jsr initlib
        jsr _main
@ended: bra @ended

; The stack says where it happened.
crashed:
        bra crashed

zero:   .byte 0

_crt0_wait_vblank:
        lda _crt0_vblanks
@wait:  cmp _crt0_vblanks
        beq @wait
        rts

; It may break into assembly, with any width and data bank.
nmi:    sep #$20
        pha
        lda f:RDNMI
        lda f:_crt0_vblanks
        inc
        sta f:_crt0_vblanks
        pla
        rti
