; Star Catcher: catch the stars, dodge the rocks. NROM, for ca65.
;
; Assembling with -D BUG=n plants one bug for the explorer's tests to find. BUG=0 is the game.

.ifndef BUG
BUG = 0
.endif

PPUCTRL   = $2000
PPUMASK   = $2001
PPUSTATUS = $2002
PPUSCROLL = $2005
PPUADDR   = $2006
PPUDATA   = $2007
PULSE1    = $4000
PULSE2    = $4004
TRIANGLE  = $4008
NOISE     = $400C
OAMDMA    = $4014
APUSTATUS = $4015
PAD       = $4016

BUTTON_START = $10

; Values of `mode`.
TITLE    = 0
PLAYING  = 1
PAUSED   = 2
GAMEOVER = 3

; A figure is 16 pixels a side, in four tiles.
TILE_SHIP  = 4
TILE_STAR  = 8
TILE_ROCK  = 12
TILE_FLAME = 16
TILE_DUST  = 17
TILE_GLINT = 18

MIN_X = 16
MAX_X = 224
MIN_Y = 40
MAX_Y = 192
REACH = 10          ; two figures touch when they are this close on both axes
DASH_FRAMES = 8
DASH_CYCLE = 40     ; frames from one dash to the next
ROCKS = 6
STARS_PER_LEVEL = 5
LAST_LEVEL = 9

.segment "HEADER"
  .byte "NES", $1A, 1, 1, 0, 0
  .res 8

.zeropage
pointer:    .res 2
frames:     .res 1  ; counted by the NMI
random:     .res 1
held:       .res 1
pressed:    .res 1  ; buttons that went down in this frame
mode:       .res 1
lives:      .res 1
score:      .res 1  ; BCD
level:      .res 1
stars_left: .res 1  ; until the next level
ship_x:     .res 1
ship_y:     .res 1
shield:     .res 1  ; frames of safety after a hit
dash:       .res 1  ; counts down from DASH_CYCLE; the ship is fast for the first DASH_FRAMES
speed:      .res 1
star_x:     .res 1
star_y:     .res 1
rock_x:     .res ROCKS
rock_y:     .res ROCKS
best:       .res 1  ; BCD
ticks:      .res 1  ; frames outside a pause, for the music and all that is animated
next_oam:   .res 1
figure_x:   .res 1
figure_y:   .res 1
attributes: .res 1

.segment "OAM"
oam: .res 256

.code
reset:
  sei
  cld
  ldx #$FF
  txs
  inx
  stx PPUCTRL
  stx PPUMASK
  txa
@clear:
  sta $00,x
  inx
  bne @clear
  ldy #3            ; the PPU needs two whole frames to warm up
@warm_up:
  bit PPUSTATUS
  bpl @warm_up
  dey
  bne @warm_up
  lda #$3F
  sta PPUADDR
  stx PPUADDR
@colour:
  lda palette,x
  sta PPUDATA
  inx
  cpx #32
  bne @colour
  lda #%1111        ; both pulse channels, the triangle and noise
  sta APUSTATUS
  sta random
  jsr show_title

main_loop:
  lda frames
@wait:
  cmp frames
  beq @wait
  jsr read_pad
  lda mode
  cmp #PLAYING
  bne @menu
  jsr play
  jmp @show
@menu:
  jsr wait_for_start
@show:
  lda mode
  cmp #PAUSED
  beq main_loop
  inc ticks
  jsr play_music
  jsr draw_sprites
  jmp main_loop

nmi:
  pha
  txa
  pha
  lda #>oam
  sta OAMDMA
  lda mode
  beq @scroll
  jsr draw_status
@scroll:
  lda #0
  sta PPUSCROLL
  sta PPUSCROLL
  lda #$80
  sta PPUCTRL
  lda #$1E          ; background and sprites on
  sta PPUMASK
  inc frames
  pla
  tax
  pla
irq:
  rti

read_pad:
  ldy held
  lda #1
  sta PAD
  sta held          ; its one bit ends the loop when it is shifted out
  lsr
  sta PAD
@button:
  lda PAD
  lsr
  rol held
  bcc @button
  tya
  eor #$FF
  and held
  sta pressed
  rts

; Returns the next of 255 values in A. Eight shifts, so that it shares no bits with the last.
next_random:
  lda random
  .repeat 8
  asl
  bcc :+
  eor #$1D
:
  .endrepeat
  sta random
  rts

wait_for_start:
  lda pressed
  and #BUTTON_START
  beq @done
  lda mode
  beq new_game
  cmp #PAUSED
  bne @to_title
.if BUG = 1         ; a hang: from level 2, ending a pause waits for the shield, which runs out only in play
  lda level
  cmp #2
  bcc @go_on
@stuck:
  lda shield
  bne @stuck
@go_on:
.endif
  dec mode
@done:
  rts
@to_title:
  jmp show_title

new_game:
  lda frames        ; the moment of the press picks the game
  ora #1
  sta random
  jsr clear_screen
  lda #3
  sta lives
  lda #0
  sta score
  sta shield
  sta dash
  lda #PLAYING
  sta mode
  lda #1
  sta level
  lda #STARS_PER_LEVEL
  sta stars_left
  lda #120
  sta ship_x
  lda #180
  sta ship_y
  ldx #ROCKS - 1
@rock:
  jsr drop_rock
  lda first_rock_y,x
  sta rock_y,x
  dex
  bpl @rock
  jsr place_star
  ldx #<status_text
  ldy #>status_text
  jmp draw_text

play:
  lda pressed
  and #BUTTON_START
  beq @go_on
  inc mode
  rts
@go_on:
  jsr move_ship
  jsr check_star
  jsr move_rocks
  lda lives
  beq game_over
  rts

game_over:
  lda #GAMEOVER
  sta mode
  lda score
  cmp best
  bcc @show
  sta best
@show:
  jsr sound_game_over
  jsr clear_screen
  ldx #<game_over_text
  ldy #>game_over_text
  jmp draw_text

move_ship:
  lda dash
  beq @ready
  dec dash
  bpl @speed
@ready:
  bit pressed       ; A is bit 7
  bpl @speed
  lda #DASH_CYCLE
  sta dash
  jsr sound_dash
@speed:
  ldx #2
  lda dash
  cmp #DASH_CYCLE - DASH_FRAMES + 1
  bcc @walk
  ldx #5
@walk:
  stx speed
  ldx #0
  lda held
  jsr move_axis
  inx
  lda held
  lsr
  lsr

; Moves `ship_x` + X: forwards for bit 0 of A, and back for bit 1.
move_axis:
  lsr
  bcc @back
  lda ship_x,x
  clc
  adc speed
  cmp most,x
  bcc @store
  lda most,x
  bne @store
@back:
  lsr
  bcc @done
  lda ship_x,x
  sec
  sbc speed
.if BUG = 2         ; a broken invariant: from level 2, a dash goes through the left or top wall
  ldy level
  dey
  beq @clamp
  ldy speed
  cpy #5
  beq @store
@clamp:
.endif
  cmp least,x
  bcs @store
  lda least,x
@store:
  sta ship_x,x
@done:
  rts

; Clears carry if the ship touches something at A, Y.
touches_ship:
  sec
  sbc ship_x
  clc
  adc #REACH
  cmp #2 * REACH + 1
  bcs @done
  tya
  sec
  sbc ship_y
  clc
  adc #REACH
  cmp #2 * REACH + 1
@done:
  rts

check_star:
  lda star_x
  ldy star_y
  jsr touches_ship
  bcc add_point
  rts

add_point:
  lda score
  cmp #$99
  beq @full
  inc score
.if BUG <> 3        ; a broken invariant: the score's units do not carry
  and #$0F
  cmp #9
  bne @full
  lda score
  adc #5            ; carry is set, so this adds 6
  sta score
.endif
@full:
  jsr sound_star
  dec stars_left
  bne place_star
  lda #STARS_PER_LEVEL
  sta stars_left
  lda level
  cmp #LAST_LEVEL
  beq place_star
  inc level
.if BUG = 4         ; a crash: level 3 runs into data, whose first byte jams the CPU
  cmp #2
  bne place_star
  jmp first_rock_y
.endif

place_star:
  jsr random_x
  sta star_x
  jsr next_random
  and #$7F
  clc
  adc #MAX_Y - $80
  sta star_y
  tay
  lda star_x
  jsr touches_ship
  bcc place_star
  rts

random_x:
  jsr next_random
  cmp #MAX_X - MIN_X + 1
  bcs random_x
  adc #MIN_X
  rts

move_rocks:
  lda shield
  beq @start
  dec shield
@start:
  ldx #ROCKS - 1
@rock:
  txa               ; each rock falls at its own rate, which rises with the level
  and #3
  clc
  adc level
  lsr
  lsr
  sec
  adc rock_y,x
  sta rock_y,x
  cmp #216
  bcc @collide
  jsr drop_rock
@collide:
  lda shield
  bne @next
  lda rock_x,x
  ldy rock_y,x
  jsr touches_ship
  bcs @next
  jsr lose_life
@next:
  dex
  bpl @rock
  rts

drop_rock:
  jsr random_x
  sta rock_x,x
  lda #28
  sta rock_y,x
  rts

lose_life:
  dec lives
.if BUG = 5         ; a broken invariant: from level 2, a hit before the dash is ready again counts twice
  lda level
  cmp #2
  bcc @once
  lda dash
  beq @once
  dec lives
@once:
.endif
  lda #90
  sta shield
  jmp sound_hit

.include "screen.inc"
.include "sprites.inc"
.include "sound.inc"

.rodata
first_rock_y: .byte 34, 58, 82, 106, 46, 70
least: .byte MIN_X, MIN_Y
most:  .byte MAX_X, MAX_Y

.segment "VECTORS"
  .word nmi, reset, irq

.include "tiles.inc"
