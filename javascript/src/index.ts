export { type Client, connect } from "./client.js";
export { type Disconnection, type Events, GatherError, type Requests } from "./events.js";
export { ARKIT_SHAPES, BONES, EXPRESSIONS } from "./generated/types.js";
export type {
  Amount,
  Cosmetic,
  EquippedItem,
  Fixture,
  Game,
  GroundItem,
  Item,
  Kind,
  Offer,
  Player,
  Quaternion,
  Recipe,
  Resource,
  Session,
  SharedObject,
  Shop,
  Skill,
  Space,
  Stack,
  Station,
  Trade,
  Vector3,
  VoiceState,
  Ware,
} from "./generated/types.js";
export { type KeyStorage, makeKey, type Options, publicKey } from "./options.js";
export { Body, Face, type Grip, Hands, Parts, Presence, type Transform } from "./pose.js";
export type { Table, World } from "./world.js";
