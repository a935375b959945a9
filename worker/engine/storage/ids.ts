import { customAlphabet } from "nanoid";

/** For runs, saves and the bin's items. With no dashes or capitals, an id survives a double click and a shell. */
export const newId = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 12);
