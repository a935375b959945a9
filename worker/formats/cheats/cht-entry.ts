/** What every kind of cheat file is read into. */
export interface ChtEntry {
  /** Of its code, from 1. */
  line: number;
  code: string;
  name: string | undefined;
  enabled: boolean;
}

export interface BadLine {
  line: number;
  reason: string;
}
