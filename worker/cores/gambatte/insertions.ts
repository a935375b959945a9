import { padRead, setLocal } from "../prepare/insertions.ts";
import { locals, sites } from "./code.json";

const { samples, advance } = locals.blipper_push_samples;

export const insertions = [
  padRead(sites.nontrivial_ff_read.P1),
  // The resampler's clock moves on by all of the samples, and it reads none of them.
  setLocal(sites.blipper_push_samples, advance, { local: samples }),
  setLocal(sites.blipper_push_samples, samples, 0),
];
