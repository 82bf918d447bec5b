// Numbers and names as the player reads them.

const EXACT = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const EXACT_MAX = 99_999;
const UNITS = [
  [1e9, "B"],
  [1e6, "M"],
  [1e3, "K"],
] as const;

export function exact(count: number): string {
  return EXACT.format(count);
}

/** For the corner of a cell. It never says more than there is. */
export function brief(count: number): string {
  const [size, unit] = UNITS.find(([least]) => count >= least && count > EXACT_MAX) ?? [1, ""];
  const places = size > 1 && count < 100 * size ? 10 : 1;
  return exact(Math.floor((count * places) / size) / places) + unit;
}

export function counted(name: string, count: number): string {
  return count === 1 ? name : `${name} × ${exact(count)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** From `camelCase` or `snake_case`. */
export function titled(id: string): string {
  return capitalised(id.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase());
}

/** The server's limits are in bytes, which mean nothing to a player. Undefined if it fits. */
export function tooLong(text: string, sizeMax: number): string | undefined {
  let [size, excess] = [0, 0];
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    size += new TextEncoder().encode(segment).length;
    excess += Number(size > sizeMax);
  }
  return excess > 0 ? `${exact(excess)} character${excess > 1 ? "s" : ""} too long` : undefined;
}
