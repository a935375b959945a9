; Fills `oam` afresh in every frame.

DUST = 12
BEHIND = $20        ; the attribute bit that puts a sprite behind the background

.macro figure tile, colours, left, top
  lda left
  sta figure_x
  lda top
  sta figure_y
  lda colours
  sta attributes
  lda #tile
  jsr draw_figure
.endmacro

.code
draw_sprites:
  lda #0
  sta next_oam
  lda mode
  cmp #PLAYING
  bne @menu
  jsr draw_ship
  jsr draw_star
  jsr draw_rocks
  jmp draw_dust
@menu:
  cmp #TITLE
  bne draw_dust
  figure TILE_STAR, #1, #56, #127
  figure TILE_ROCK, #2, #56, #146
  figure TILE_SHIP, #0, #56, #165

draw_dust:
  ldx #DUST - 1
@speck:
  lda dust_x,x
  sta figure_x
  txa
  lsr
  lda ticks
  bcc @place
  asl               ; every other speck is nearer, and falls twice as fast
@place:
  clc
  adc dust_y,x
  sta figure_y
  lda #BEHIND | 3
  sta attributes
  lda #TILE_DUST
  jsr draw_sprite
  dex
  bpl @speck

; Leaves X at 0.
hide_other_sprites:
  ldx next_oam
  lda #$FF
@hide:
  sta oam,x
  inx
  bne @hide
  rts

draw_ship:
  lda shield        ; the ship blinks while it is safe
  and #4
  bne @done
  figure TILE_SHIP, #0, ship_x, ship_y
  lda ship_x
  clc
  adc #4
  sta figure_x
  lda ticks
  and #2
  adc #14
  adc ship_y
  sta figure_y
  inc attributes
  lda #TILE_FLAME
  jmp draw_sprite
@done:
  rts

draw_star:
  figure TILE_STAR, #1, star_x, star_y
  lda ticks
  and #$18
  bne @done
  lda star_y
  sta figure_y
  lda #TILE_GLINT
  jmp draw_sprite
@done:
  rts

; The PPU draws eight sprites a line. Changing the order makes a crowded rock flicker and not vanish.
draw_rocks:
  lda ticks
  lsr
  bcs @backwards
  ldx #0
@forwards:
  jsr draw_rock
  inx
  cpx #ROCKS
  bne @forwards
  rts
@backwards:
  ldx #ROCKS - 1
@rock:
  jsr draw_rock
  dex
  bpl @rock
  rts

draw_rock:
  figure TILE_ROCK, #BEHIND | 2, {rock_x,x}, {rock_y,x}
  rts

; Draws the four tiles from A at `figure_x`, `figure_y`.
draw_figure:
  .repeat 4, corner
    .if corner = 1 || corner = 3
  jsr go_right
    .elseif corner = 2
  jsr go_down_left
    .endif
  jsr draw_sprite
  clc
  adc #1
  .endrepeat
  rts

go_right:
  tay
  lda figure_x
  clc
  adc #8
  sta figure_x
  tya
  rts

go_down_left:
  tay
  lda figure_x
  sec
  sbc #8
  sta figure_x
  lda figure_y
  clc
  adc #8
  sta figure_y
  tya
  rts

; Draws tile A, and keeps A and X.
draw_sprite:
  ldy next_oam
  sta oam + 1,y
  pha
  lda figure_y
  sta oam,y
  lda attributes
  sta oam + 2,y
  lda figure_x
  sta oam + 3,y
  tya
  clc
  adc #4
  sta next_oam
  pla
  rts

.rodata
dust_x: .byte 12, 35, 58, 77, 99, 118, 141, 160, 183, 204, 222, 243
dust_y: .byte 20, 170, 95, 230, 140, 50, 205, 120, 5, 185, 75, 30
