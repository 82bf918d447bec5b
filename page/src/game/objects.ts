// The shared objects in range, and what the player does with them. Its places are the world's own.

import type { Client, SharedObject } from "gatherd-client";
import { Quaternion, Vector3 } from "three";
import { Flight, OBJECT_RADIUS_M, velocityTo } from "./flight";
import type { Game } from "./game";
import { Signal } from "./signal";
import type { Ground } from "./walking";
import { CHEST_M, DOWN, raised } from "./walls";

/** In the order of their numbers in the protocol. */
export const HANDS = ["left", "right"] as const;
export type Hand = (typeof HANDS)[number];

/** How long the server keeps an offer open. */
export const OFFER_MS = 10_000;
const REACH_M = { grab: 0.9, offer: 1.5 };

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

/** In the hollow of the hand, whose palm faces -Y. */
const USUAL_GRIP: Pose = { position: new Vector3(0, -0.07, 0), rotation: new Quaternion() };

export class SharedObjects {
  readonly all = new Map<number, SharedObject>();
  /** Of the one with this id, which may have left. */
  readonly changed = new Signal<number>();
  /** When each offer to the player lapses. */
  private readonly offers = new Map<number, number>();
  private readonly inHand = new Map<number, Pose>();
  private readonly flights = new Map<number, Flight>();

  constructor(private readonly game: Game) {
    const { connection } = game;
    for (const change of ["Entered", "Moved"] as const) {
      connection.on(`object${change}`, (object) => this.put(object));
    }
    connection.on("objectOwned", (object) => this.changeHands(object));
    connection.on("objectOffered", ({ id }) => this.offers.set(id, performance.now() + OFFER_MS));
    connection.on("objectLeft", ({ id }) => this.remove(id));
    connection.opened.listen(() => [...this.all.keys()].forEach((id) => this.remove(id)));
  }

  /** What is in the player's hands. */
  get held(): SharedObject[] {
    return [...this.inHand.keys()].flatMap((id) => this.all.get(id) ?? []);
  }

  /** With one in each hand, it is this one that is given, thrown or dropped. */
  get lastTaken(): SharedObject | undefined {
    return this.held.at(-1);
  }

  heldIn(hand: Hand): SharedObject | undefined {
    return this.held.find((object) => HANDS[object.hand] === hand);
  }

  /** Where one that the player has thrown is now. */
  inFlight(id: number): Pose | undefined {
    return this.flights.get(id);
  }

  canGrab({ id, held, canBeSnatched }: SharedObject): boolean {
    const isOffered = (this.offers.get(id) ?? 0) > performance.now();
    return !this.inHand.has(id) && (!held || canBeSnatched || isOffered);
  }

  /** Takes it from where the player stands. `grip` is the object in the space of the palm. */
  async grab(objectId: number, hand?: Hand, grip = USUAL_GRIP): Promise<boolean> {
    hand ??= this.game.self?.leftHanded ? "left" : "right";
    const former = this.heldIn(hand);
    const isTaken = await this.game.request("grabObject", {
      objectId,
      hand,
      gripPosition: grip.position.toArray(),
      gripRotation: grip.rotation.toArray(),
    });
    if (isTaken && former && former.id !== objectId) {
      this.drop(former.id);
    }
    return isTaken;
  }

  /** Walks up to it, and takes it. */
  fetch(objectId: number): void {
    const object = this.all.get(objectId);
    const place = object && {
      position: this.floorUnder(new Vector3(...object.position)).toArray(),
    };
    this.game.approach(place, REACH_M.grab, () => this.grab(objectId));
  }

  /** Walks up to a player, and holds it out to them. */
  offer(objectId: number, playerId: number, offered?: () => void): void {
    this.game.approach(this.game.client?.world.player(playerId), REACH_M.offer, async () => {
      if (await this.game.request("offerObject", { objectId, playerId })) {
        offered?.();
      }
    });
  }

  /** Says where the hand has one that it holds. Call it in each frame. */
  carry(objectId: number, pose: Pose): void {
    const { ground, pilot, client } = this.game;
    if (ground && this.inHand.has(objectId)) {
      // A hand may be through a wall, but what it holds must not be left there.
      const chest = raised(pilot.position, CHEST_M);
      const position = ground.walls?.between(chest, pose.position) ? chest : pose.position;
      ground.bounds.clampPoint(position, position);
      this.inHand.set(objectId, { position, rotation: pose.rotation });
      client?.moveObject(objectId, position.toArray(), pose.rotation.toArray());
    }
  }

  throw(objectId: number, velocity: Vector3): void {
    const { position, rotation } = this.inHand.get(objectId) ?? {};
    if (position && rotation) {
      this.inHand.delete(objectId);
      this.flights.set(
        objectId,
        new Flight(position, rotation, velocity, this.game.pilot.position.y),
      );
      void this.game.request("throwObject", { objectId });
      this.game.changed.emit();
    }
  }

  throwTo(objectId: number, place: Vector3): void {
    this.throw(objectId, velocityTo(this.inHand.get(objectId)?.position ?? place, place));
  }

  drop(objectId: number): void {
    this.throw(objectId, new Vector3());
  }

  /** The place on the ground under a point. Without a mesh, that is level with the player. */
  floorUnder(point: Vector3): Vector3 {
    const { ground, pilot } = this.game;
    const floor = ground?.walls?.cast(raised(point, OBJECT_RADIUS_M), DOWN)?.point;
    return floor ?? point.clone().setY(pilot.position.y);
  }

  /** Moves what the player has thrown, and gives it up once it rests. */
  step(client: Client, ground: Ground, elapsedS: number): void {
    for (const [objectId, flight] of this.flights) {
      if (!flight.isOver) {
        this.fly(client, objectId, flight, ground, elapsedS);
      }
    }
  }

  private fly(
    client: Client,
    objectId: number,
    flight: Flight,
    ground: Ground,
    elapsedS: number,
  ): void {
    flight.step(ground, elapsedS);
    client.moveObject(objectId, flight.position.toArray(), flight.rotation.toArray());
    if (flight.isOver) {
      void this.game.request("releaseObject", { objectId });
    }
  }

  private put(object: SharedObject): void {
    this.all.set(object.id, object);
    this.changed.emit(object.id);
  }

  private changeHands(object: SharedObject): void {
    const { id, ownerId, held, position, rotation } = object;
    const isOwn = ownerId === this.game.self?.id;
    if (!isOwn || held) {
      this.forget(id);
    }
    if (isOwn && held) {
      this.inHand.set(id, {
        position: new Vector3(...position),
        rotation: new Quaternion(...rotation),
      });
      this.game.changed.emit();
    }
    this.put(object);
  }

  private remove(id: number): void {
    this.forget(id);
    this.all.delete(id);
    this.changed.emit(id);
  }

  private forget(id: number): void {
    this.offers.delete(id);
    this.flights.delete(id);
    if (this.inHand.delete(id)) {
      this.game.changed.emit();
    }
  }
}
