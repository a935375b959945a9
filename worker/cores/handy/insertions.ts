import { padRead } from "../prepare/insertions.ts";
import { sites } from "./code.json";

export const insertions = [padRead(sites.CSusie_Peek.JOYSTICK), padRead(sites.CSusie_Peek.SWITCHES)];
