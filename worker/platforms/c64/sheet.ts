export const sheet = `# Commodore 64
CPU: 6510 (a 6502) at 0.985 MHz, little-endian. PAL: 50.1 frames a second, of 312 lines of 63 cycles.

## Memory map
| Address | Holds |
|---|---|
| $00, $01 | Processor port. $01 = $37: BASIC, I/O and KERNAL; $36: no BASIC; $35: I/O only; $34: all RAM; $33: character ROM in place of I/O |
| $0400-$07E7 | The screen at power-on. Sprite pointers at $07F8 |
| $0801-$9FFF | BASIC program. Cartridge ROM from $8000 |
| $A000-$BFFF | BASIC ROM |
| $C000-$CFFF | Free RAM |
| $D000-$D02E | VIC-II: sprite X and Y $00-$10, control $11 and $16, raster $12, sprites on $15, memory $18, IRQ $19 and $1A, border $20, background $21, sprite colours $27 |
| $D400-$D41C | SID: three voices of 7 registers; volume $18 |
| $D800-$DBFF | Colour RAM |
| $DC00, $DD00 | CIA 1 (input, IRQ) and CIA 2 (VIC-II bank, serial bus, NMI) |
| $E000-$FFFF | KERNAL ROM. It sends IRQ through $0314 and NMI through $0318 |

The CPU's writes to ROM go to the RAM beneath.

## Video
320x200, at (32, 35) in the 384x272 picture; 16 fixed colours. 40x25 characters or a bitmap; multicolour halves the width. 8 sprites of 24x21; one at (24, 50) is in the top left corner. The VIC-II sees 16 KB, picked by bits 0 and 1 of $DD00 (3 is $0000), with the character ROM at $1000 and $9000.

## Input
Joystick port 2 (romtab's port 0) is $DC00 and port 1 is $DC01: Up, Down, Left, Right, Fire in bits 0 to 4. 0 is pressed. For keys, write a row's bit low to $DC00 and read $DC01. RESTORE raises an NMI.
Cursor up and left, and F2, F4, F6 and F8, read as SHIFT with cursor down and right, and F1, F3, F5 and F7.

## Debug messages
Write ASCII to $D7FE, and $0A to end the line. watch op "messages" lists them.

## Nothing happens
- A PRG needs load address $0801 and a BASIC line such as 10 SYS 2061 for RUN to start it.
- A cartridge needs its two vectors at $8000 and C3 C2 CD 38 30 at $8004.
- Bit 4 of $D011 is 0, which covers the screen with the border.
- The KERNAL was banked out with interrupts on and no vector at $FFFE.
- An IRQ is never acknowledged: write $D019 for the raster, or read $DC0D for the timer.
`;
