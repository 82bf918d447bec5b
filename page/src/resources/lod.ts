// Which level of detail a distance calls for.

/** Where each level ends. Nothing is drawn past the last. */
export const LOD_ENDS_M = [50, 100, 200] as const;
export const LOD_HYSTERESIS_M = 5;
export const LOD_HIDDEN = LOD_ENDS_M.length;

/** A level is entered at its end, and left only 5 m past it, so that a border does not flicker. */
export function levelAt(distanceM: number, current: number): number {
  const level = LOD_ENDS_M.findIndex(
    (endM, candidate) => distanceM <= endM + (candidate >= current ? LOD_HYSTERESIS_M : 0),
  );
  return level < 0 ? LOD_HIDDEN : level;
}
