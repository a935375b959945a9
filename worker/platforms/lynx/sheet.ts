export const sheet = `# Atari Lynx
CPU: 65SC02 at up to 4 MHz, little-endian. The game sets the frame rate with timers 0 and 2, usually to 50, 60 or 75.

## Memory map
| Address | Holds |
|---|---|
| $0000-$FBFF | RAM: code, data and screens. Stack at $0100 |
| $FC00-$FCFF | Suzy: VIDBAS $FC08, SCBNEXT $FC10, maths $FC52-$FC6F, SPRINIT $FC83, SUZYBUSEN $FC90, SPRGO $FC91, SPRSYS $FC92, JOYSTICK $FCB0, SWITCHES $FCB1, cartridge data $FCB2 |
| $FD00-$FDFF | Mikey: timers $FD00-$FD1F, sound $FD20-$FD3F, INTRST $FD80, INTSET $FD81, CPUSLEEP $FD91, DISPCTL $FD92, DISPADR $FD94, GREEN $FDA0, BLUERED $FDB0 |
| $FE00-$FFF7 | Boot ROM |
| $FFF9 | MAPCTL: bits 0 to 3 put RAM in place of Suzy, Mikey, the ROM and the vectors |
| $FFFA-$FFFF | Vectors: NMI, reset, IRQ |

The cartridge is not on the bus. It is 256 blocks, read a byte at a time into RAM. It must start with an encrypted loader, which runs at $0200. A BS93 file needs none: $80, $08, the load address and the file's size (both high byte first), "BS93", then the code.

## Video
160x102 in 16 of 4096 colours, each a byte of GREEN and one of BLUERED. The screen is 8160 bytes at DISPADR, 80 a line, with the left pixel in the high nibble. Suzy draws a linked list of scaled sprites into the buffer at VIDBAS: set SCBNEXT, write 1 to SPRGO, and write to CPUSLEEP to give her the bus. Timer 2 marks vblank.

## Input
1 means pressed. JOYSTICK: A bit 0, B bit 1, Option 2 bit 2, Option 1 bit 3, then right, left, down, up in bits 4 to 7. Setting bit 3 of SPRSYS swaps opposite directions for left-handed play. Pause is bit 0 of SWITCHES.

## Debug messages
Write characters to $FDC1, and 1 to $FDC0 to end the line. watch op "messages" lists them.

## Black screen
- The palette was never written, or DISPADR is not the buffer that was drawn in.
- DISPCTL is not $0D, or timers 0 and 2 are stopped.
- Sprites need $F3 in SPRINIT, 1 in SUZYBUSEN, a size ($0100 is 1:1) and a sleeping CPU.
- Interrupts are on while the ROM's vectors are mapped (set bit 3 of MAPCTL), or the handler does not clear INTRST.
- The code uses BBR, BBS, RMB or SMB, which this core lacks.
- The LNX header's block size is not the one that the loader was built for.
`;
