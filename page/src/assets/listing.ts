// The models that the server has, from its /assets.json.

export interface Asset {
  /** Within the assets' folder. */
  path: string;
  /** The file's, without its ending. */
  name: string;
  /** It holds the hash of the content. */
  url: string;
  avatar: boolean;
  /** It says how it is held. */
  fitted: boolean;
}

interface Listing {
  files: { path: string; version: string; fitted?: boolean }[];
  complete: boolean;
}

const MODEL = /\.(glb|vrm)$/i;
const AVATAR = /\.vrm$|(^|\/)avatars\//i;

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(MODEL, "");
}

export function addressOf(path: string, route: "assets" | "spaces" = "assets"): string {
  return `${route}/${path.split("/").map(encodeURIComponent).join("/")}`;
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
    .map(({ path, version, fitted = false }) => ({
      path,
      name: nameOf(path),
      url: `${addressOf(path)}?${version}`,
      avatar: AVATAR.test(path),
      fitted,
    }));
}
