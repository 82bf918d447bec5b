import type { Core } from "./core.js";
import type * as Types from "./generated/types.js";

const ITEMS = 3;

/** One table of the world's content. */
export interface Table<Entry> {
  get(id: string): Entry | null;
  ids(): string[];
}

/**
 * What is in range, what the player has, and the catalog. Each reading is a fresh copy. All but the
 * catalog and the session is empty while the client is not connected.
 */
export class World {
  readonly #core: Core;
  readonly #client: number;

  // In the order of GatherTable.
  /** The equipment slots, each with the number that a grip names it by. */
  readonly slots = this.#table<number>(0);
  readonly skills = this.#table<Types.Skill>(1);
  readonly spaces = this.#table<Types.Space>(2);
  readonly items = this.#table<Types.Item>(ITEMS);
  /** The kinds of resource. */
  readonly kinds = this.#table<Types.Kind>(4);
  readonly cosmetics = this.#table<Types.Cosmetic>(5);
  readonly stations = this.#table<Types.Station>(6);
  readonly recipes = this.#table<Types.Recipe>(7);

  /** @internal */
  constructor(core: Core, client: number) {
    this.#core = core;
    this.#client = client;
  }

  get session() {
    return this.#read("session") as Types.Session;
  }

  get game() {
    return this.#read("game") as Types.Game | null;
  }

  get self() {
    return this.#read("self") as Types.Player | null;
  }

  /** The others, at their newest known places. To draw one, use `client.present`. */
  get players() {
    return this.#read("players") as Types.Player[];
  }

  get resources() {
    return this.#read("resources") as Types.Resource[];
  }

  get groundItems() {
    return this.#read("groundItems") as Types.GroundItem[];
  }

  /** Banks, doors, stores and stations. */
  get fixtures() {
    return this.#read("fixtures") as Types.Fixture[];
  }

  get objects() {
    return this.#read("objects") as Types.SharedObject[];
  }

  /** Every cell, in order. An empty one has the `itemId` null. */
  get bag() {
    return this.#read("bag") as Types.Stack[];
  }

  get bank() {
    return this.#read("bank") as Types.Stack[];
  }

  /** The trade that is open. */
  get trade() {
    return this.#read("trade") as Types.Trade | null;
  }

  /** The shop that is open. */
  get shop() {
    return this.#read("shop") as Types.Shop | null;
  }

  /** The id of the recipe that the player is making. */
  get crafting() {
    return this.#read("crafting") as string | null;
  }

  /** What a moderator or a script has decided about the player's voice. */
  get voice() {
    return this.#read("voice") as Types.VoiceState;
  }

  /** What the open shop pays for one of an item; 0 if it does not buy it. */
  shopPays(itemId: string): number {
    const { exports } = this.#core;
    const item = this.#core.scope(() =>
      exports.gather_catalog_find(this.#client, ITEMS, this.#core.lendText(itemId)),
    );
    return exports.gather_shop_pays(this.#client, item);
  }

  /** Anyone in range, or the player at this end. */
  player(id: number) {
    const core = this.#core;
    return core.read(() => core.exports.state_read_player(this.#client, id)) as Types.Player | null;
  }

  resource(id: number) {
    const core = this.#core;
    const resource = core.read(() => core.exports.state_read_resource(this.#client, id));
    return resource as Types.Resource | null;
  }

  #read(name: string): unknown {
    const core = this.#core;
    return core.read(() => core.exports.state_read(this.#client, core.lendText(name)));
  }

  #table<Entry>(table: number): Table<Entry> {
    return {
      get: (id) => {
        const core = this.#core;
        return core.read(() =>
          core.exports.state_read_entry(this.#client, table, core.lendText(id)),
        ) as Entry | null;
      },
      ids: () =>
        this.#core.read(() => this.#core.exports.state_read_ids(this.#client, table)) as string[],
    };
  }
}
