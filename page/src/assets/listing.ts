// The models that the server has, from its /assets.json.

export interface Asset {
  /** Within the assets' folder. */
  path: string;
  /** The file's, without its ending. */
  name: string;
  /** It changes whenever the file does. */
  url: string;
  avatar: boolean;
}

interface Listing {
  files: { path: string; version: string }[];
  complete: boolean;
}

const MODEL = /\.(glb|vrm)$/i;
const AVATAR = /\.vrm$|(^|\/)avatars\//i;

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(MODEL, "");
}

/** Sorted by path, so that every player's page casts alike. */
export async function fetchAssets(): Promise<Asset[]> {
  const { files, complete } = (await (await fetch("assets.json")).json()) as Listing;
  if (!complete) {
    console.warn("The server lists only some of its assets: the folder holds too many.");
  }
  return files
    .filter(({ path }) => MODEL.test(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ path, version }) => ({
      path,
      name: nameOf(path),
      url: `assets/${path.split("/").map(encodeURIComponent).join("/")}?${version}`,
      avatar: AVATAR.test(path),
    }));
}
