| 16 by 16 tiles of 4 bits. Each of two ROMs holds two planes: 64 bytes a tile, the top half first.
| Tile 0 is clear and tile 1 is pen 15. Tile 2 has pen 12 above pen 3.

        .fill   64, 1, 0
        .fill   64, 1, 0xFF
        .fill   32, 1, 0xFF

        .org    0x80000
        .fill   64, 1, 0
        .fill   64, 1, 0xFF
        .fill   32, 1, 0
        .fill   32, 1, 0xFF

        .org    0x100000
