// What the page and gatherview say to each other. gatherview/bridge/ is the other end.
// Places are in metres from the session's origin, and content is named by the catalog's numbers.

export type Place = [number, number, number];
export type Rotation = [number, number, number, number];

/** In place of an asset's number: the page's own model. */
export const NO_ASSET = -1;

export interface Space {
  number: number;
  name: string;
  min: Place;
  max: Place;
}

export interface Session {
  state: "connecting" | "playing" | "closed";
  /** Why the last connection ended, or empty. */
  parting: string;
  server: string;
  serverName: string;
  playerId: number;
  legacy: boolean;
  trackingShown: boolean;
  drawn: boolean;
  origin: Place;
  space?: Space;
}

export interface Asset {
  number: number;
  path: string;
  name: string;
  /** 0 for a file on the disk. */
  revision: number;
  avatar: boolean;
  fitted: boolean;
  /** Of a file that we fitted: its scene, relative to the bone in the axes of the T-pose. */
  anchorMatrix?: number[];
  /** The equipment slot that its name suggests. */
  slot: string;
  /** Of an avatar: the glTF node of each bone in a frame, and those of the left and right hands. */
  nodes?: number[];
  hands?: number[];
}

interface Named {
  number: number;
  id: string;
  name: string;
}

export interface Item extends Named {
  type: string;
  weaponType: string;
  toolCategory: string;
  slot: string;
  asset: number;
}

export interface Cosmetic extends Named {
  slot: string;
  owned: boolean;
  asset: number;
}

export interface Look {
  /** One for each level of detail that has a file. */
  assets: number[];
  scale: number;
}

export interface Kind extends Named {
  type: string;
  skill: string;
  level: number;
  whole: Look;
  depleted: Look;
}

export interface Stack {
  slot: number;
  item: number;
  quantity: number;
}

export interface Skill {
  id: string;
  level: number;
  xp: number;
  /** From 0 to 1, towards the next level. */
  progress: number;
}

export interface Self {
  avatar: string;
  leftHanded: boolean;
  resourceId: number;
  equipment: Stack[];
  bag: Stack[];
  bank: Stack[];
  skills: Skill[];
  cosmetics: number[];
}

export interface Resource {
  id: number;
  kind: number;
  depleted: boolean;
  position: Place;
}

export interface GroundItem {
  id: number;
  item: number;
  quantity: number;
  position: Place;
}

export interface Fixture {
  id: number;
  type: string;
  name: string;
  position: Place;
}

export type News =
  | { type: "chat"; playerId: number; player: string; text: string }
  | { type: "notice" | "refused"; reason: string; text: string }
  | { type: "placed" | "gatheringStopped"; reason: string }
  | { type: "itemGained"; item: string; quantity: number }
  | { type: "xpGained"; skill: string; xp: number }
  | { type: "levelGained"; playerId: number; player: string; skill: string; level: number }
  | { type: "swingLanded" | "bankReached" }
  | { type: "fitted"; asset: number };

/** Only what has changed is there. */
export interface Update {
  session?: Session;
  catalog?: { assets: Asset[]; items: Item[]; cosmetics: Cosmetic[]; kinds: Kind[] };
  players?: { id: number; name: string }[];
  self?: Self;
  resources?: Resource[];
  resourcesChanged?: Resource[];
  resourcesLeft?: number[];
  groundItems?: GroundItem[];
  fixtures?: Fixture[];
  news?: News[];
}

/** In the player's root space, as in GatherHandPose. */
export interface Tracking {
  handsActive: boolean;
  eyeHeight: number;
  head: Place;
  headRotation: Rotation;
  left: Place;
  leftRotation: Rotation;
  right: Place;
  rightRotation: Rotation;
}

export interface Fit {
  /** Of the file to make, without its ending. */
  name: string;
  slot: string;
  weaponType: string;
  /** The item: a file, or with NO_ASSET the GLB in `model`, in base 64. */
  asset: number;
  model: string;
  position: Place;
  rotation: Place;
  scale: number;
}

export type Command =
  | { type: "update" | "rejoin" | "depositAll" | "toggleDrawn" | "toggleTracking" }
  | { type: "steer"; direction: [number, number] }
  | { type: "walkTo"; place: [number, number] }
  | { type: "turn"; angle: number }
  | {
      type: "gather" | "pickUp" | "useFixture" | "equip" | "unequip" | "toggleCosmetic";
      id: number;
    }
  | { type: "drop" | "deposit" | "withdraw"; id: number; quantity: number }
  | { type: "chat"; text: string }
  | { type: "appearance"; avatar: string; leftHanded: boolean }
  | { type: "menu"; open: boolean }
  | ({ type: "track" } & Tracking)
  | { type: "retireAvatar"; asset: number }
  | { type: "showMannequin"; avatar: number; slot: string; clip: string }
  | { type: "hideMannequin" }
  | ({ type: "fit" } & Fit);

export type Send = (command: Command) => void;
