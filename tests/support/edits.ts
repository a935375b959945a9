/** Common `edits` for `variantRom`. */
export const skip = (...lines) => Object.fromEntries(lines.map((line) => [line, ""]));
export const before = (line, text) => ({ [line]: `${text} / &&` });
