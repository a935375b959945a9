import type { CoreDescription } from "../libretro/description.ts";
import { padRead, setLocal } from "../wasm/insertions.ts";

export const gambatte: CoreDescription = {
  name: "gambatte",
  libraryName: "Gambatte",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/gambatte-libretro",
  insertions: [
    // The case for P1 ($FF00) in Memory::nontrivial_ff_read.
    padRead(0xc7438),
    // blipper_push_samples, the resampler: its clock moves on by all of the samples, and it reads none.
    setLocal(0xc6fad, 3, { local: 2 }),
    setLocal(0xc6fad, 2, 0),
  ],
};
