import { padRead } from "../prepare/insertions.ts";
import { sites } from "./code.json";

/** The keyboard and the joysticks are on the two ports of CIA 1. */
export const insertions = [padRead(sites.read_ciapa), padRead(sites.read_ciapb)];
