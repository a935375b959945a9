; Everything that the game draws.

.macro text column, row, string
  .dbyt $2000 + row * 32 + column
  .byte string, 0
.endmacro

show_title:
  lda #TITLE
  sta mode
  jsr clear_screen
  ldx #<title_text
  ldy #>title_text

; Draws the list of texts at X (low), Y (high), and lets the next NMI turn the picture on.
draw_text:
  stx pointer
  sty pointer + 1
  ldy #0
@line:
  lda (pointer),y
  beq @done
  sta PPUADDR
  iny
  lda (pointer),y
  sta PPUADDR
@letter:
  iny
  lda (pointer),y
  sta PPUDATA
  bne @letter
  iny
  bne @line
@done:
  bit PPUSTATUS
  lda #$80
  sta PPUCTRL
  rts

; Turns the picture and the NMI off, hides the sprites and scatters dust over an empty sky.
clear_screen:
  ldx #0
  stx PPUCTRL
  stx PPUMASK
  lda #$FF
@hide:
  sta oam,x
  inx
  bne @hide
  lda #$20
  sta PPUADDR
  stx PPUADDR
  ldy #32
@row:
  ldx #32
@cell:
  jsr next_random
  cmp #9
  lda #0
  bcs @draw
  cpy #3            ; the last two rows are attributes
  bcc @draw
  lda #TILE_DUST
@draw:
  sta PPUDATA
  dex
  bne @cell
  dey
  bne @row
  rts

; Runs in the NMI.
draw_status:
  ldx #$48
  jsr status_column
  lda score
  lsr
  lsr
  lsr
  lsr
  jsr draw_digit
  lda score
  jsr draw_digit
  ldx #$52
  jsr status_column
  lda level
  jsr draw_digit
  ldx #$5C
  jsr status_column
  lda lives
  jsr draw_digit
  ldx #$6D
  jsr status_column
  ldx #0
@paused:
  lda mode
  cmp #PAUSED
  beq @show
  lda #0
  beq @put
@show:
  lda paused_text,x
@put:
  sta PPUDATA
  inx
  cpx #6
  bne @paused
  rts

status_column:
  lda #$20
  sta PPUADDR
  stx PPUADDR
  rts

draw_digit:
  and #$0F
  ora #'0'
  sta PPUDATA
  rts

draw_sprites:
  lda shield        ; the ship blinks while it is safe
  and #4
  beq @visible
  lda #$FF
@visible:
  ora ship_y
  sta oam
  lda #TILE_SHIP
  sta oam + 1
  lda #0
  sta oam + 2
  lda ship_x
  sta oam + 3

  lda star_y
  sta oam + 4
  lda #TILE_STAR
  sta oam + 5
  lda #1
  sta oam + 6
  lda star_x
  sta oam + 7

  ldx #ROCKS - 1
  ldy #8
@rock:
  lda rock_y,x
  sta oam,y
  lda #TILE_ROCK
  sta oam + 1,y
  lda #2
  sta oam + 2,y
  lda rock_x,x
  sta oam + 3,y
  .repeat 4
  iny
  .endrepeat
  dex
  bpl @rock
  rts

.rodata
palette:
  .repeat 4
  .byte $0F, $30, $13, $21
  .endrepeat
  .byte $0F, $21, $16, $30, $0F, $28, $27, $30, $0F, $17, $07, $27, $0F, $30, $30, $30

title_text:
  text 5, 9, "S T A R  C A T C H E R"
  text 8, 14, "CATCH THE STARS"
  text 8, 16, "DODGE THE ROCKS"
  text 8, 18, "PRESS A TO DASH"
  text 10, 23, "PRESS START"
  .byte 0
game_over_text:
  text 11, 13, "GAME  OVER"
  text 10, 17, "PRESS START"
status_text:
  text 2, 2, "SCORE 00  LEVEL 1   LIVES 3"
  .byte 0
paused_text:
  .byte "PAUSED"
