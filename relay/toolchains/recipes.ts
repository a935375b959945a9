import { armGcc, cc65, m68kGcc, sdcc, type Toolchain } from "./toolchains.ts";

export const RECIPES: Record<string, { toolchain: Toolchain }> = Object.fromEntries([
  ...["nes", "snes", "pce", "c64", "lynx", "atari2600", "atari7800"].map((id) => [id, { toolchain: cc65 }]),
  ...["gb", "gbc", "sms", "gg"].map((id) => [id, { toolchain: sdcc }]),
  ["gba", { toolchain: armGcc }],
  ["genesis", { toolchain: m68kGcc }],
]);
