export const sheet = `# Atari 7800
CPU: 6502C ("Sally") at 1.79 MHz, little-endian, halted while MARIA fetches graphics. 60 frames a second (PAL: 50).

## Memory map
| Address | Holds |
|---|---|
| $00-$1F | INPTCTRL $01; TIA: INPT0-INPT5 $08-$0D, sound $15-$1A |
| $20-$3F | MARIA: BACKGRND $20, WSYNC $24, MSTAT $28, DPPH $2C, DPPL $30, CHARBASE $34, CTRL $3C. Palette n is at $21 + 4n, 3 colours |
| $40-$FF, $0140-$01FF | Zero page and stack: the same RAM as $2040-$20FF and $2140-$21FF |
| $0280-$0283 | RIOT: SWCHA, CTLSWA, SWCHB, CTLSWB |
| $1800-$27FF | RAM, 4 KB |
| $4000-$FFFF | Cartridge, ending at $FFFF. Vectors: NMI $FFFA, reset $FFFC, IRQ $FFFE |

SuperGame cartridges fix their last bank at $C000. Writing a number to $8000 puts that 16 KB bank there.

## Video
160 or 320 pixels a line; a TV shows about 192 to 224 lines. DPPH and DPPL point to a list of zones, 3 bytes each: flags and height less 1 (bit 7 raises an NMI), then a display list's address, high byte first. A display list has an entry for each object: address low, palette in bits 7-5 with the negated width in bytes, address high, x. An entry whose second byte is 0 ends it. Each line of graphics is in its own page, with the top line in the highest. At 160 wide a byte is 4 pixels, and colour 0 is clear. Bit 7 of MSTAT is set in vblank.

## Input
0 means pressed in SWCHA: right, left, down, up from bit 7 (left joystick) and from bit 3 (right). SWCHB: reset bit 0, select bit 1, pause bit 3, difficulty bits 6 and 7. Either button clears bit 7 of INPT4 (right joystick: INPT5). For two buttons, write $14 to CTLSWB and 0 to SWCHB: button 1 then sets bit 7 of INPT1 (INPT3) and button 2 of INPT0 (INPT2).

## Debug messages
Write characters to $0400, and $0A to end the line. watch op "messages" lists them.

## Black screen
- DMA is off: bits 6-5 of CTRL must be 10 ($40). Set DPPH and DPPL first.
- The zones cover fewer than 243 lines, or a display list has no end.
- The palettes were never written.
- The A78 header's size or cartridge type does not match the ROM.
- On the console only: $07 was not written to INPTCTRL first, the lists are not in RAM, or (NTSC) the ROM is not signed.
`;
