; The vectors, and what runs before main(). makebin writes the header, at $7FF0.
        .module crt0
        .globl  _main, s__INITIALIZER, l__INITIALIZER, s__INITIALIZED

PSG         = 0x7F
VDP_DATA    = 0xBE
VDP_CONTROL = 0xBF
RAM         = 0xC000
STACK       = 0xDFF0            ; the mapper's registers overwrite what is above
MAPPER      = 0xFFFC

        .area   _HEADER (ABS)
        .org    0x00
        di
        im      1
        jp      reset

        .org    0x38            ; the VDP's interrupt, which reading its status ends
        push    af
        in      a, (VDP_CONTROL)
        rlca
        jr      nc, line
        ld      a, (_crt0_vblanks)
        inc     a
        ld      (_crt0_vblanks), a
line:   pop     af
        ei
        reti

        .org    0x66            ; the Master System's Pause button
        push    af
        ld      a, #1
        ld      (_crt0_pause_pressed), a
        pop     af
        retn

; The order of the areas: first those in ROM, then those in RAM.
        .area   _CODE
        .area   _HOME
        .area   _INITIALIZER
        .area   _GSINIT
        .area   _GSFINAL
        .area   _DATA
_crt0_vblanks::
        .ds     1
_crt0_pause_pressed::
        .ds     1
        .area   _INITIALIZED
        .area   _BSEG
        .area   _BSS
        .area   _HEAP

        .area   _CODE
reset:  ld      sp, #STACK
        ld      hl, #banks
        ld      de, #MAPPER
        ld      bc, #4
        ldir

        ld      hl, #RAM
        ld      de, #RAM + 1
        ld      bc, #STACK - RAM - 1
        ld      (hl), #0
        ldir

        ld      hl, #silence
        ld      bc, #4 * 256 + PSG
        otir

        in      a, (VDP_CONTROL) ; forgets half a command
        ld      hl, #vdp_setup
        ld      bc, #(vdp_setup_end - vdp_setup) * 256 + VDP_CONTROL
        otir
        xor     a
        ld      bc, #0x40       ; 64 times 256 bytes: all of video memory
1$:     out     (VDP_DATA), a
        djnz    1$
        dec     c
        jr      nz, 1$

        ld      bc, #l__INITIALIZER
        ld      a, b
        or      c
        jr      z, 2$
        ld      hl, #s__INITIALIZER
        ld      de, #s__INITIALIZED
        ldir
2$:     call    gsinit
        ei
        call    _main
3$:     halt
        jr      3$

_crt0_wait_vblank::
        ld      hl, #_crt0_vblanks
        ld      a, (hl)
1$:     halt
        cp      (hl)
        jr      z, 1$
        ret

banks:  .db     0, 0, 1, 2      ; no cartridge RAM, and the first 48 KB in order
silence:
        .db     0x9F, 0xBF, 0xDF, 0xFF

; Each is a value, then 0x80 + its register. The Master System's first VDP needs the unused bits set.
vdp_setup:
        .db     0x06, 0x80      ; mode 4
        .db     0x80, 0x81      ; the screen and its interrupt off
        .db     0xFF, 0x82      ; the name table at $3800
        .db     0xFF, 0x83
        .db     0xFF, 0x84
        .db     0xFF, 0x85      ; the sprite table at $3F00
        .db     0xFF, 0x86      ; the sprites' tiles at $2000
        .db     0x00, 0x87      ; the border has the sprites' colour 0
        .db     0x00, 0x88      ; no scrolling
        .db     0x00, 0x89
        .db     0xFF, 0x8A      ; no line interrupt
        .db     0x00, 0x40      ; not a register: write from address 0
vdp_setup_end:

; SDCC puts the code that sets static variables between these two.
        .area   _GSINIT
gsinit:
        .area   _GSFINAL
        ret
