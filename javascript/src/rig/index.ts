export type { Action, Actor, FittingOf, Thing, Wear } from "./actor.js";
export { type Casting, Crowd } from "./crowd.js";
export type { Avatar, FitOptions, Fitting } from "./files.js";
export { loadRig, type Rig } from "./rig.js";
