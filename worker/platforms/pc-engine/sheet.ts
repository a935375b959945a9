export const sheet = `# PC Engine (TurboGrafx-16)
CPU: HuC6280 (a 65C02 with banking and block moves) at 7.16 MHz after CSH, little-endian. 59.8 frames a second.

## Memory map
The bus has eight pages of 8 KB, and TAM puts a bank in each: $00-$7F ROM, $F7 backup RAM, $F8 RAM, $FF hardware. Only page 7 is set at reset. The usual layout:

| Address | Holds |
|---|---|
| $0000-$1FFF | Bank $FF: VDC $0000, VCE $0400, PSG $0800, timer $0C00, pads $1000, interrupt mask $1402 |
| $2000-$3FFF | Bank $F8: RAM. Zero page at $2000, stack at $2100 |
| $4000-$DFFF | Any banks |
| $E000-$FFFF | ROM bank 0. Vectors: IRQ2 and BRK $FFF6, VDC $FFF8, timer $FFFA, NMI $FFFC, reset $FFFE |

ST0 picks a VDC register, and ST1 and ST2 write its low and high byte: 0 write address, 2 data, 5 control, 6 raster line, 7 and 8 scroll, 9 map size, $0A-$0E timing, $13 sprite table. The same ports are at $0000, $0002 and $0003. For 256x240, registers $0A-$0E are $0202, $041F, $0F02, $00EF and 3, and $0400 is 0. For a colour, write its index to $0402 and its word to $0404.

## Video
256, about 336 or 512 wide, and up to 242 high, from 32 K words of VRAM. The map starts at word 0; an entry is palette * $1000 + tile. Tiles are 8x8 in 4 bit planes, 16 words each: 8 rows of planes 0 and 1, then 8 of 2 and 3. Tile n is at word 16n, so the first ones are the map. 16 background and 16 sprite palettes of 16 colours (GGGRRRBBB). 64 sprites (y + 64, x + 32, pattern, attributes) from 16x16 to 32x64, with 16 cells of 16 pixels on a line.

## Input
Write 1 then 3 to $1000 to start at the first pad. Write 1, and bits 0 to 3 read Up, Right, Down, Left; write 0, and they read I, II, Select, Run. 0 is pressed. Writing 1 again moves to the next pad. cc65's optimiser drops a read that follows a write, unless given --disable-opt OptStoreLoad.

## Debug messages
Write characters to $1C00 of bank $FF, and $0A to end the line. watch op "messages" lists them.

## Black screen
- Banks $FF and $F8 were not mapped before the ports, the zero page or the stack were used.
- VDC register 5 needs bit 7 (background) or bit 6 (sprites); bit 3 is the vblank interrupt.
- The timing registers or the colours were never written.
- The VDC's handler must read $0000, or it fires again at once. Force absolute addressing, since zero page $00 is $2000.
- Sprites show only after register $13 has had their table copied, in the next vblank.
`;
