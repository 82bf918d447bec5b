// Variety that is the same on every visit and in every tab.

/** A number in [0, 1) that depends on the arguments alone. They are taken as integers. */
export function chance(...keys: number[]): number {
  let state = 0x9e3779b9;
  for (const key of keys) {
    state = Math.imul(state ^ key, 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 15), 0xc2b2ae35);
    state ^= state >>> 13;
  }
  return (state >>> 0) / 2 ** 32;
}

export function hashText(text: string): number {
  return Math.floor(chance(...new TextEncoder().encode(text)) * 2 ** 31);
}

export function pick<T>(choices: readonly [T, ...T[]], ...keys: number[]): T {
  return choices[Math.floor(chance(...keys) * choices.length)] ?? choices[0];
}

/** Rolling values in [0, 1), with features about one unit across. */
export function rolling(x: number, z: number): number {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const blend = (a: number, b: number, t: number) => a + (b - a) * t * t * (3 - 2 * t);
  const along = (at: number) => blend(chance(column, at), chance(column + 1, at), x - column);
  return blend(along(row), along(row + 1), z - row);
}

/** The entry of the first word in the table that `id` contains. */
export function byWord<T>(table: Record<string, T>, id: string): T | undefined {
  const lower = id.toLowerCase();
  return Object.entries(table).find(([word]) => lower.includes(word))?.[1];
}
