const shared = `CPU: Z80 at 3.58 MHz, little-endian. 59.9 frames a second. No BIOS: it starts at $0000.

## Memory map
| Address | Holds |
|---|---|
| $0000-$3FFF | The ROM bank written to $FFFD; the first 1 KB never moves. Interrupt $38, NMI $66 |
| $4000-$7FFF | The ROM bank written to $FFFE. Header at $7FF0 |
| $8000-$BFFF | The ROM bank written to $FFFF, or cartridge RAM if $FFFC has bit 3 (bit 2 picks its bank) |
| $C000-$DFFF | RAM, mirrored from $E000 |

Ports: V counter $7E, PSG $7F, VDP data $BE, VDP control and status $BF, pads $DC and $DD. Send $BF a word, low byte first: $4000 + address to write VRAM, $C000 + address for CRAM, or $8000 + register * 256 + value.

## Video
The VDP draws 256x192 from 16 KB of VRAM. Tiles are 8x8 in 4 bit planes, 32 bytes each. A row is 4 bytes, one of each plane. The name table is 32x28 words, at $3800 with $FF in register 2. Two palettes of 16; sprites use the second. 64 sprites of 8x8 or 8x16, 8 on a line; their table, at $3F00 with $FF in register 5, has 64 y bytes, then pairs of x and tile from $80. A y of $D0 ends it. Bit 2 of register 6 takes their tiles from $2000.

## Debug messages
Send characters to port $FD, and $0A to end the line. watch op "messages" lists them.

## Black screen
- Register 0 needs bit 2 (mode 4), and register 1 bit 6 (display).
- CRAM was never written.
- The vblank interrupt needs bit 5 of register 1, IM 1 and EI. Its handler must read $BF, or it fires again at once.
- On a console only: VRAM was written at full speed (OTIR) while the VDP drew, or the header's checksum is wrong (Master System outside Japan).
- An interrupt came between the two bytes sent to $BF.
- The stack is at $FFFC to $FFFF, where it switches banks. Set SP to $DFF0.

## Input and colour
Port $DC has Up, Down, Left, Right, 1, 2 in bits 0 to 5. 0 is pressed.`;

export const sheets = {
  sms: `# Master System
${shared} Pad 2 has Up and Down in bits 6 and 7, and the rest in bits 0 to 3 of $DD. Pause raises the NMI.
A colour is one byte: 00BBGGRR.
`,
  gg: `# Game Gear
${shared} Start is bit 7 of port $00.
A colour is a word: 0000BBBBGGGGRRRR. The screen shows 160x144 of the VDP's picture, from (48, 24). Port $06 sets the stereo.
`,
};
