; The pattern table. A letter's tile is its ASCII code.

.segment "TILES"
tiles:

.macro tile number
  .res number * 16 - (* - tiles)
.endmacro

; Eight rows of eight pixels, each a colour from 1 to 3 or a dot.
.macro picture number, rows
  tile number
  .repeat 2, plane
    .repeat 8, y_pixel
      row .set 0
      .repeat 8, x_pixel
        pixel .set .strat(rows, y_pixel * 9 + x_pixel)
        row .set row * 2 + (pixel <> '.' && (pixel >> plane) & 1)
      .endrepeat
      .byte row
    .endrepeat
  .endrepeat
.endmacro

.macro glyph letter, r0, r1, r2, r3, r4, r5, r6
  tile letter
  .byte r0, r1, r2, r3, r4, r5, r6
.endmacro

picture TILE_SHIP, "...33... ...11... ..1331.. ..1331.. .111111. 11111111 11.22.11 1..22..1"
picture TILE_STAR, "...11... ...11... 11133111 .113311. ..1111.. .112211. .12..21. 12....21"
picture TILE_ROCK, "..3311.. .331111. 33111121 31121112 11111112 11111222 .112222. ..2222.."
picture TILE_DUST, "........ ........ ........ ...2.... ........ ........ ........ ........"

glyph '0', $3C, $66, $6E, $76, $66, $66, $3C
glyph '1', $18, $38, $18, $18, $18, $18, $3C
glyph '2', $7C, $06, $06, $3C, $60, $60, $7E
glyph '3', $7C, $06, $06, $3C, $06, $06, $7C
glyph '4', $66, $66, $66, $7E, $06, $06, $06
glyph '5', $7E, $60, $60, $7C, $06, $06, $7C
glyph '6', $3C, $60, $60, $7C, $66, $66, $3C
glyph '7', $7E, $06, $06, $0C, $18, $18, $18
glyph '8', $3C, $66, $66, $3C, $66, $66, $3C
glyph '9', $3C, $66, $66, $3E, $06, $06, $3C
glyph 'A', $3C, $66, $66, $7E, $66, $66, $66
glyph 'C', $3E, $60, $60, $60, $60, $60, $3E
glyph 'D', $7C, $66, $66, $66, $66, $66, $7C
glyph 'E', $7E, $60, $60, $78, $60, $60, $7E
glyph 'G', $3E, $60, $60, $6E, $66, $66, $3E
glyph 'H', $66, $66, $66, $7E, $66, $66, $66
glyph 'I', $7E, $18, $18, $18, $18, $18, $7E
glyph 'K', $66, $66, $6C, $78, $6C, $66, $66
glyph 'L', $60, $60, $60, $60, $60, $60, $7E
glyph 'M', $42, $66, $7E, $7E, $66, $66, $66
glyph 'O', $3C, $66, $66, $66, $66, $66, $3C
glyph 'P', $7C, $66, $66, $7C, $60, $60, $60
glyph 'R', $7C, $66, $66, $7C, $66, $66, $66
glyph 'S', $3E, $60, $60, $3C, $06, $06, $7C
glyph 'T', $7E, $18, $18, $18, $18, $18, $18
glyph 'U', $66, $66, $66, $66, $66, $66, $3E
glyph 'V', $66, $66, $66, $66, $24, $3C, $18
