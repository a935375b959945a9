; Effects are on the first pulse channel and noise; the tune has the second, and the triangle.
; Every note ends by itself, so a pause needs no code to fall silent.

; Timer periods for a pulse channel at 1.79 MHz. The triangle sounds an octave lower.
F3 = 640
G3 = 570
A3 = 507
B3 = 452
C4 = 427
D4 = 380
E4 = 338
F4 = 319
G4 = 284
A4 = 253
B4 = 225
C5 = 213

LENGTH_10  = 0 << 3 ; indexes into the APU's table of lengths, which are in half frames
LENGTH_20  = 2 << 3
LENGTH_40  = 4 << 3
LENGTH_160 = 8 << 3

; `control` is the duty and the envelope.
.macro effect channel, control, sweep, period, length
  lda #control
  sta channel
  lda #sweep
  sta channel + 1
  lda #<period
  sta channel + 2
  lda #>period | length
  sta channel + 3
.endmacro

.code
sound_star:
  effect PULSE1, %10000011, %10101011, C5, LENGTH_20
  rts

sound_dash:
  effect NOISE, %00000001, 0, 4, LENGTH_20
  rts

sound_hit:
  effect NOISE, %00000111, 0, 12, LENGTH_160
  rts

sound_game_over:
  effect PULSE1, %01001111, %11010100, A4, LENGTH_160
  rts

; A note every eight frames, so the 32 notes fill one turn of `ticks`.
play_music:
  lda mode
  cmp #GAMEOVER
  beq @done
  lda ticks
  and #7
  bne @done
  lda ticks
  lsr
  lsr
  tax
  lda #%01010011    ; a thin wave at a low, steady volume
  sta PULSE2
  lda #%00001000    ; no sweep
  sta PULSE2 + 1
  lda tune,x
  sta PULSE2 + 2
  lda tune + 1,x
  ora #LENGTH_10
  sta PULSE2 + 3
  txa
  and #%110
  bne @done
  txa               ; the bass repeats the first note of the bar
  and #%110000
  tax
  lda #$7F
  sta TRIANGLE
  lda tune,x
  sta TRIANGLE + 2
  lda tune + 1,x
  ora #LENGTH_40
  sta TRIANGLE + 3
@done:
  rts

.rodata
tune:
  .word A3, C4, E4, A4, C5, A4, E4, C4
  .word F3, A3, C4, F4, A4, F4, C4, A3
  .word C4, E4, G4, C5, G4, E4, G4, E4
  .word G3, B3, D4, G4, B4, G4, D4, B3
