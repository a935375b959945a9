import { customAlphabet } from "nanoid";

/**
 * Makes an id for a run, a save or an item of the bin. With no dashes or capitals, it survives a double click and a
 * shell.
 */
export const newId = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 12);
