export const CORE_CACHE = "romtab-cores";

/** A playtest build's caches are named by this, the build's address and its version, with spaces between. */
export const PACK_CACHE = "romtab-pack";
