; The iNES header, the vectors, and what runs before main().
        .export   __STARTUP__ : absolute = 1
        .export   _crt0_oam, _crt0_vblanks, _crt0_wait_vblank
        .import   _main, copydata, initlib, __STACK_START__, __STACK_SIZE__
        .include  "zeropage.inc"

PPUCTRL   = $2000
PPUMASK   = $2001
PPUSTATUS = $2002
PPUADDR   = $2006
PPUDATA   = $2007
DMC_FREQ  = $4010
SND_CHN   = $4015
APU_FRAME = $4017

        .segment "HEADER"
        .byte "NES", $1A
        .byte 2                 ; 32 KB of program
        .byte 0                 ; no CHR ROM, and so 8 KB of CHR RAM
        .byte $01, $00          ; mapper 0, with two nametables side by side

        .segment "OAM"
_crt0_oam: .res 256

        .bss
_crt0_vblanks: .res 1

        .segment "STARTUP"
reset:  sei
        cld
        ldx #$40
        stx APU_FRAME           ; no frame interrupt
        ldx #$FF
        txs
        inx
        stx PPUCTRL
        stx PPUMASK
        stx DMC_FREQ
        stx SND_CHN

        ; The PPU ignores writes until its second vertical blank.
        bit PPUSTATUS
@first: bit PPUSTATUS
        bpl @first

@clear_ram:                     ; all of it, and so the bss
        lda #0
        .repeat 8, page
        sta page * $100, x
        .endrepeat
        lda #$FF
        sta _crt0_oam, x
        inx
        bne @clear_ram

@second:
        bit PPUSTATUS
        bpl @second

        txa
        sta PPUADDR
        sta PPUADDR
        ldy #$28                ; pages: both pattern tables and both nametables
@clear_vram:
        .repeat 4
        sta PPUDATA
        inx
        .endrepeat
        bne @clear_vram
        dey
        bne @clear_vram

        lda #<(__STACK_START__ + __STACK_SIZE__)
        sta sp
        lda #>(__STACK_START__ + __STACK_SIZE__)
        sta sp + 1
        jsr copydata
        jsr initlib
        jsr _main
@ended: jmp @ended

_crt0_wait_vblank:
        lda _crt0_vblanks
@wait:  cmp _crt0_vblanks
        beq @wait
        rts

nmi:    inc _crt0_vblanks
irq:    rti

        .segment "VECTORS"
        .addr nmi, reset, irq
