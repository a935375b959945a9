export default [
  ["no colours", "emptyPalette", /colours/, { ".dw 0x00F, 0x0F0": ".dw 0, 0" }],
  ["no tile", "noTiles", /different tiles/, { ".db 0xFF, 0, 0, 0": ".db 0, 0, 0, 0" }],
];
