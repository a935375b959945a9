/** Whether this is Safari, or any browser on iOS. */
export const isWebKit =
  /AppleWebKit/.test(navigator.userAgent) && !/Chrom(e|ium)\/|Android/.test(navigator.userAgent);
