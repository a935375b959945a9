export const CORE_CACHE = "romtab-cores";
