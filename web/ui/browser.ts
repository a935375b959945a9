/** Safari, and every browser on iOS. */
export const isWebKit =
  /AppleWebKit/.test(navigator.userAgent) && !/Chrom(e|ium)\/|Android/.test(navigator.userAgent);
