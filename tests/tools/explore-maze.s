; A NES program for the explorer's tests. Each step along a row of rooms takes one button, and any other
; direction goes back to the start. FAULT is what the last room does.
JAM = 1             ; the CPU stops
DEAF = 2            ; the main loop never ends its wait
FROZEN = 3          ; the pad is read, and nothing comes of it
LOADING = 4         ; 6 seconds with no polling, and then a pause that only Select ends
VIEWER = 5          ; no rooms: one picture, which Start and Select together blank
ASTRAY = 6          ; a jump to where only some mappers have memory
ROOMS = 3

.segment "HEADER"
  .byte "NES", $1A, 2, 1

.segment "BANK0"
.segment "TILES"

frames = 0
held = 1
room = 2
last = 3

.segment "FIXED"
reset:
  sei
  ldx #$FF
  txs
  inx
  stx room
  stx last
: bit $2002
  bpl :-
: bit $2002
  bpl :-
  lda #$80
  sta $2000
main:
  jsr read_pad
.if FAULT = VIEWER
  and #$30
  cmp #$30
  bne main
  inc room
  ldy #40
: jsr read_pad
  dey
  bne :-
  dec room
  jmp main
.endif
  and #$0F
  cmp last
  sta last
  beq main
  ldx room
  and #$0F
  beq main
  and way,x
  bne @onward
  sta room
  beq main
@onward:
  inc room
  cpx #ROOMS - 1
  bne main
  jsr next_frame
.if FAULT = JAM
  .byte $02
.elseif FAULT = ASTRAY
  jmp $4C4C         ; the open bus reads $4C, which makes this jump again
.elseif FAULT = DEAF
: jmp :-
.elseif FAULT = FROZEN
: jsr read_pad
  jmp :-
.elseif FAULT = LOADING
  ldy #180
: jsr next_frame
  jsr next_frame
  dey
  bne :-
: jsr read_pad
  cmp #$20
  bne :-
.endif
  lda #0
  sta room
  jmp main

next_frame:
  lda frames
: cmp frames
  beq :-
  rts

read_pad:
  jsr next_frame
  lda #1
  sta $4016
  sta held
  lsr
  sta $4016
: lda $4016
  lsr
  rol held
  bcc :-
  lda held
  rts

; With drawing off, the screen takes the colour that the PPU's address points at.
nmi:
  pha
  jsr point_at_backdrop
  lda room
  asl
  asl
  asl
  asl
  ora #1
  sta $2007
  jsr point_at_backdrop
  inc frames
  pla
  rti

point_at_backdrop:
  lda #$3F
  sta $2006
  lda #0
  sta $2006
  rts

way: .byte 1, 2, 1  ; right, left, right

.segment "VECTORS"
  .word nmi, reset, reset
