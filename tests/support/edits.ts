/** Common `edits` for `variantRom`. */
export /** Edits that give a probe one real mistake, with the causes that it must get, in order, and words that the first must have. */
const skip = (...lines) => Object.fromEntries(lines.map((line) => [line, ""]));
export const before = (line, text) => ({ [line]: `${text} / &&` });
