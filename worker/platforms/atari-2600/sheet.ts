export const sheet = `# Atari 2600
CPU: 6507 (a 6502 with 13 address lines and no interrupts) at 1.19 MHz, little-endian. 76 cycles a line; 262 lines a frame (PAL: 312).

## Memory map
| Address | Holds |
|---|---|
| $00-$2C | TIA, written: VSYNC $00, VBLANK $01, WSYNC $02, COLUP0 $06, COLUP1 $07, COLUPF $08, COLUBK $09, PF0-PF2 $0D-$0F, RESP0 $10, sound $15-$1A, GRP0 $1B, GRP1 $1C, HMOVE $2A |
| $00-$0D | TIA, read: collisions $00-$07, INPT0-INPT5 $08-$0D |
| $80-$FF | All 128 bytes of RAM. The stack uses the mirror at $0180 |
| $0280-$0297 | RIOT: SWCHA $0280, SWCHB $0282, INTIM $0284, TIM64T $0296 |
| $F000-$FFFF | Cartridge (as at any address with bit 12 set). Reset vector at $FFFC |

Any access to a hotspot switches all 4 KB: $FFF8-$FFF9 (8 KB), $FFF6-$FFF9 (16 KB), $FFF4-$FFFB (32 KB). Superchip RAM is written at $F000 and read at $F080; the core adds it if every bank starts with 256 equal bytes.

## Video
There is no frame buffer: the program sets the TIA for each line. A frame is 3 lines of VSYNC, 37 of VBLANK, 192 of picture and 30 of overscan. A line is 68 clocks of blank and 160 pixels, 3 to a cycle. It can show a 20-bit playfield (repeated or mirrored), two 8-bit players, two missiles and a ball. A colour is hue in bits 7-4 and brightness in bits 3-1.

## Input
0 means pressed. SWCHA: right, left, down, up from bit 7 (left joystick) and from bit 3 (right). Fire: bit 7 of INPT4 and INPT5. SWCHB: reset bit 0, select bit 1, colour bit 3, left and right difficulty bits 6 and 7 (1 is A).

## Debug messages
Write characters to $046D, and $0A to end the line. watch op "messages" lists them.

## Black screen
- Bit 1 of VBLANK was left set, or every colour is 0.
- VSYNC is not pulsed (bit 1), or the count of lines varies, so the picture rolls.
- RAM and registers start at random: clear them, and CLD.
- A bank lacks the reset vector or the start-up code. A real cartridge can start in any bank.
- The stack grew down into the variables.
`;
