export const sheet = `# Genesis (Mega Drive)
CPU: 68000 at 7.67 MHz, big-endian, with a Z80 for sound. 59.9 frames a second (PAL: 49.7).

## Memory map
| Address | Holds |
|---|---|
| $000000-$3FFFFF | ROM. Vectors: stack $0, reset $4, hblank $70, vblank $78. Header at $100 |
| $200000-$20FFFF | Cartridge RAM, usually odd bytes. Over 2 MB of ROM, bit 0 of $A130F1 shows it |
| $A00000-$A01FFF | Z80 RAM; the YM2612 is at $A04000 |
| $A10001 | Version. Pads: data $A10003 and $A10005, control $A10009 and $A1000B |
| $A11100, $A11200 | Z80 bus request, Z80 reset |
| $C00000, $C00004, $C00008 | VDP data, control and status, HV counter. The PSG is at $C00011 |
| $FF0000-$FFFFFF | RAM, mirrored from $E00000 |

Write $8000 + register * 256 + value to the control port to set a register. To write at address 0, send it $40000000 (VRAM), $C0000000 (CRAM) or $40000010 (VSRAM); address bits 0 to 13 go in bits 16 to 29, and bits 14 and 15 in bits 0 and 1.

## Video
320x224 or 256x224, from 64 KB of VRAM. Tiles are 8x8 at 4 bits a pixel, 32 bytes each. Planes A and B scroll; the window does not. Register 12 is $81 for 320 wide. Tables' addresses go in registers 2 (plane A, / $400), 4 (B, / $2000), 5 (sprites, / $200) and 13 (horizontal scroll, / $400); 16 is the planes' size. Four palettes of 16 colours (0000BBB0GGG0RRR0), with colour 0 clear. 80 sprites (y + 128, size and link, tile, x + 128) of up to 32x32, 20 on a line; at 256 wide, 64 and 16.

## Input
Write $40 to the pad's control port. With $40 written to the data port, bits 0 to 5 are Up, Down, Left, Right, B, C; with $00, bits 4 and 5 are A and Start. 0 is pressed. After the third quick change from $00 to $40, bits 0 to 3 are Z, Y, X, Mode, but on a pad of three buttons the directions again. For six from the start, put "J6" at $190.

## Debug messages
Send VDP_CONTROL $9E00 plus each character, and then $9E00. watch op "messages" lists them.

## Black screen
- Register 1 needs bit 6 (display) and bit 2 (mode 5); bit 5 is the vblank interrupt, and bit 4 allows DMA.
- Register 0 needs bit 2, or the colours are very dark.
- CRAM was never written, or register 15 (the address step) is not 2.
- SR still masks interrupts: vblank is level 6.
- The code has 68020 instructions: GCC was not given -m68000, or Debian's libgcc was linked.
- On a console, a word or long at an odd address is an address error. Here the game goes on, and the result tells of it.
- On a console with TMSS, "SEGA" must be at $100 and be written to $A14000 before the VDP is used. The core does not check.
`;
