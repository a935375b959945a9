import type { RomLayout } from "../../patching/rom-layout.ts";

export const romLayout: RomLayout = {};
