export const sheet = `# Game Boy Advance
CPU: ARM7TDMI (ARM and Thumb) at 16.78 MHz, little-endian. 59.7 frames a second. It starts at $08000000 in ARM mode.

## Memory map
| Address | Holds |
|---|---|
| $02000000 | EWRAM, 256 KB, slow |
| $03000000 | IWRAM, 32 KB. Stack from $03007F00; the IRQ handler's address at $03007FFC |
| $04000000 | DISPCNT $000, DISPSTAT $004, VCOUNT $006, BGxCNT $008, scroll $010, sound $060, DMA $0B0, timers $100, KEYINPUT $130, IE $200, IF $202, IME $208 |
| $05000000 | Palettes: 256 BGR555 colours for backgrounds, then 256 for sprites |
| $06000000 | VRAM, 96 KB. Sprite tiles from $06010000 (modes 3 to 5: $06014000) |
| $07000000 | OAM: 128 sprites of 8 bytes |
| $08000000 | ROM, up to 32 MB, again at $0A000000 and $0C000000 |
| $0E000000 | SRAM (32 KB) or flash (64 or 128 KB), a byte at a time |

## Video
240x160; vblank is lines 160 to 227. Bits 0 to 2 of DISPCNT are the mode. Mode 0 has four tiled layers, mode 1 two and an affine one, mode 2 two affine ones. Modes 3 (16-bit), 4 (8-bit, two pages) and 5 (160x128, 16-bit, two pages) are bitmaps on BG2. Tiles are 8x8 at 4 or 8 bits a pixel. BGxCNT has the tiles' block in bits 2 and 3, and the map's in bits 8 to 12. Sprites are 8x8 to 64x64, with their tiles in a row if DISPCNT has bit 6. A zeroed sprite is at (0, 0); $0200 in its first 16 bits hides it.

## Input
KEYINPUT has A, B, Select, Start, Right, Left, Up, Down, R, L in bits 0 to 9. 0 is pressed.

## Debug messages
Write $C0DE to $04FFF780, the text from $04FFF600, and $103 to $04FFF700. watch op "messages" lists them.

## Black or white screen
- DISPCNT enables no layer (bits 8 to 12; bitmaps need bit 10), or bit 7 forces a white blank.
- The palette was never written.
- Video memory was written in bytes, as memcpy may do. Write 16 or 32 bits.
- A layer's tiles (blocks of 16 KB) and its map (blocks of 2 KB) overlap.
- VBlankIntrWait never returns without bit 3 of DISPSTAT, IE, IME and a handler that sets the bit in both IF and $03007FF8.
- A register was not declared volatile.
- On a console only: the header lacks the logo at $04 or the checksum at $BD.
`;
