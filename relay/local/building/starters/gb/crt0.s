; The vectors, and what runs before main(). makebin fills in the header, from $0134.
        .module crt0
        .globl  _main, s__INITIALIZER, l__INITIALIZER, s__INITIALIZED

; Offsets from $FF00.
IF      = 0x0F
LCDC    = 0x40
LY      = 0x44
DMA     = 0x46
VBK     = 0x4F
HRAM    = 0x80
IE      = 0xFF

; DMA needs a page of its own, so the variables start at $C100.
_crt0_oam      == 0xC000
_crt0_copy_oam == 0xFF00 + HRAM

        .area   _HEADER (ABS)
        .org    0x40
        jp      vblank
        .org    0x48            ; STAT
        reti
        .org    0x50            ; timer
        reti
        .org    0x58            ; serial
        reti
        .org    0x60            ; pad
        reti

        .org    0x100
        nop
        jp      reset

; The order of the areas: first those in ROM, then those in RAM.
        .area   _CODE
        .area   _HOME
        .area   _INITIALIZER
        .area   _GSINIT
        .area   _GSFINAL
        .area   _DATA
_crt0_vblanks::
        .ds     1
        .area   _INITIALIZED
        .area   _BSEG
        .area   _BSS
        .area   _HEAP

        .area   _CODE
reset:  di
        ld      sp, #0xFFFE     ; out of the way, while RAM is cleared

        ; Turning the LCD off outside the vertical blank can damage it.
        ldh     a, (LCDC)
        rlca
        jr      nc, 2$
1$:     ldh     a, (LY)
        cp      #144
        jr      nz, 1$
2$:     xor     a
        ldh     (LCDC), a

        inc     a               ; the Color's second bank of video memory, then the first
        call    clear_vram
        xor     a
        call    clear_vram
        ld      hl, #0xC000
        call    clear_8k
        ld      sp, #0xE000

        ld      hl, #_crt0_copy_oam
        ld      de, #copy_oam
        ld      bc, #copy_oam_end - copy_oam
        call    copy
        call    _crt0_copy_oam
        ld      hl, #s__INITIALIZED
        ld      de, #s__INITIALIZER
        ld      bc, #l__INITIALIZER
        call    copy
        call    gsinit

        xor     a
        ldh     (IF), a
        inc     a               ; the vertical blank only
        ldh     (IE), a
        ei
        call    _main
3$:     halt
        jr      3$

clear_vram:
        ldh     (VBK), a
        ld      hl, #0x8000
clear_8k:
        xor     a
        ld      bc, #0x2000
1$:     ld      (hl+), a
        dec     c
        jr      nz, 1$
        dec     b
        jr      nz, 1$
        ret

; BC bytes from DE to HL.
copy:   ld      a, b
        or      c
        ret     z
        ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     bc
        jr      copy

; This runs from high RAM, which is all that the CPU can reach for the DMA's 160 cycles.
copy_oam:
        ld      a, #>_crt0_oam
        ldh     (DMA), a
        ld      a, #40
1$:     dec     a
        jr      nz, 1$
        ret
copy_oam_end:

_crt0_wait_vblank::
        ld      hl, #_crt0_vblanks
        ld      a, (hl)
1$:     halt
        cp      (hl)
        jr      z, 1$
        ret

vblank: push    af
        ld      a, (_crt0_vblanks)
        inc     a
        ld      (_crt0_vblanks), a
        pop     af
        reti

; SDCC puts the code that sets static variables between these two.
        .area   _GSINIT
gsinit:
        .area   _GSFINAL
        ret
