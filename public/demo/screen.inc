; The background: sky, hills and text.

.macro text column, row, string
  .dbyt $2000 + row * 32 + column
  .byte string, 0
.endmacro

; Gives `count` squares of four tiles a side the attribute byte `value`, which must not be 0.
.macro colours column, row, count, value
  .dbyt $23C0 + row * 8 + column
  .res count, value
  .byte 0
.endmacro

.macro at column, row
  lda #>($2000 + row * 32 + column)
  sta PPUADDR
  lda #<($2000 + row * 32 + column)
  sta PPUADDR
.endmacro

.code
show_title:
  lda #TITLE
  sta mode
  jsr clear_screen
  ldx #<logo
  ldy #>logo
  jsr write_text
  ldx #<title_text
  ldy #>title_text

; Draws the list of texts at X (low), Y (high), and lets the next NMI turn the picture on.
draw_text:
  jsr write_text
  bit PPUSTATUS
  lda #$80
  sta PPUCTRL
  rts

write_text:
  stx pointer
  sty pointer + 1
@line:
  ldy #0
  lda (pointer),y
  beq @done
  sta PPUADDR
  iny
  lda (pointer),y
  sta PPUADDR
@letter:
  iny
  lda (pointer),y
  beq @next
  sta PPUDATA
  bne @letter
@next:
  tya
  sec
  adc pointer
  sta pointer
  bcc @line
  inc pointer + 1
  bne @line
@done:
  rts

; Turns the picture and the NMI off, and draws the sky and the hills.
clear_screen:
  ldx #0
  stx PPUCTRL
  stx PPUMASK
  stx next_oam
  jsr hide_other_sprites
  lda #$20
  sta PPUADDR
  stx PPUADDR
  txa
  ldy #4
@empty:
  sta PPUDATA
  inx
  bne @empty
  dey
  bne @empty
  ldx #<scenery
  ldy #>scenery
  jmp write_text

; Runs in the NMI.
draw_status:
  at 8, 2
  lda score
  jsr draw_number
  at 19, 2
  lda level
  jsr draw_digit
  at 29, 2
  lda lives
  jsr draw_digit
  lda mode
  cmp #GAMEOVER
  beq @best
  at 13, 14
  ldx #0
@letter:
  lda #0
  ldy mode
  cpy #PAUSED
  bne @put
  lda paused_text,x
@put:
  sta PPUDATA
  inx
  cpx #6
  bne @letter
  rts
@best:
  at 18, 14
  lda best

draw_number:
  pha
  .repeat 4
  lsr
  .endrepeat
  jsr draw_digit
  pla

draw_digit:
  and #$0F
  ora #'0'
  sta PPUDATA
  rts

.rodata
palette:
  .byte $0F, $30, $02, $22  ; text and sky
  .byte $0F, $38, $17, $28  ; gold
  .byte $0F, $31, $01, $21  ; blue
  .byte $0F, $23, $03, $13  ; hills
  .byte $0F, $21, $16, $30  ; ship
  .byte $0F, $28, $27, $30  ; star and flame
  .byte $0F, $17, $07, $27  ; rock
  .byte $0F, $30, $12, $22  ; falling dust

scenery:
  text 3, 4, "*"
  text 28, 6, "*"
  text 1, 9, "."
  text 26, 9, "."
  text 17, 1, "."
  text 12, 3, "."
  text 30, 17, "."
  text 2, 19, "*"
  text 6, 23, "."
  text 16, 16, "."
  text 27, 22, "*"
  text 22, 25, "."
  text 0, 26, "     <>                  <>"
  text 0, 27, "<>  <=%>    <>      <>  <=%>  <>"
  text 0, 28, "=%><==%%>__<=%>____<=%><==%%><=%"
  text 0, 29, "=%%===%%%%==%%%%====%%===%%%%==%"
  colours 0, 6, 8, $F0
  colours 0, 7, 8, $FF
  .byte 0
logo:
  text 9, 4, "### ### ### ##"
  text 9, 5, "#    #  # # # #"
  text 9, 6, "###  #  ### ##"
  text 9, 7, "  #  #  # # # #"
  text 9, 8, "###  #  # # # #"
  text 3, 10, "### ### ### ### # # ### ##"
  text 3, 11, "#   # #  #  #   # # #   # #"
  text 3, 12, "#   ###  #  #   ### ##  ##"
  text 3, 13, "#   # #  #  #   # # #   # #"
  text 3, 14, "### # #  #  ### # # ### # #"
  colours 2, 1, 4, $55
  colours 0, 2, 8, $A5
  colours 0, 3, 8, $AA
  .byte 0
title_text:
  text 10, 17, "CATCH THE STARS"
  text 10, 19, "DODGE THE ROCKS"
  text 10, 21, "PRESS A TO DASH"
  text 11, 24, "PRESS START"
  colours 2, 6, 4, $F5
  .byte 0
game_over_text:
  text 11, 10, "GAME  OVER"
  text 12, 14, "BEST"
  text 10, 19, "PRESS  START"
  colours 2, 2, 4, $55
status_text:
  text 2, 2, "SCORE      LEVEL     LIVES"
  .byte 0
paused_text:
  .byte "PAUSED"
