// The recipes: all of them, or those of the station that the player stands at.

import type { Fixture, Recipe } from "gatherd-client";
import { Vector3 } from "three";
import type { Game } from "../game/game";
import type { Panel, Row, Section, Source } from "./panel";
import { counted, exact, titled } from "./words";

/** With more than this many there is a search, and only so many are listed. */
const ROWS_MAX = 30;

interface Prospect {
  recipe: Recipe;
  /** How many times the bag has the inputs for. */
  times: number;
  lacks: string[];
  station?: Fixture;
}

export class Making implements Source {
  readonly id = "making";
  /** Where it was opened, if at a station. */
  station?: Fixture;
  private search = "";
  private session?: { recipeId: string | null };

  constructor(private readonly game: Game) {
    const { connection } = game;
    const set = (session?: Making["session"]) => {
      this.session = session;
      game.changed.emit();
    };
    connection.on("craftingStarted", set);
    connection.on("craftingStopped", () => set());
    connection.on("disconnected", () => set());
  }

  opened(): void {
    this.search = "";
  }

  panel(): Panel {
    const { game, station } = this;
    const recipes = [...game.catalog.recipes.values()].filter(
      ({ available, stations }) => available && (!station || stations.includes(station.type)),
    );
    const stations = station ? [station] : this.fixturesByDistance();
    const wanted = this.search.trim().toLowerCase();
    const found = recipes
      .filter(({ name, category }) => `${name} ${category}`.toLowerCase().includes(wanted))
      .map((recipe) => this.prospect(recipe, stations))
      .sort((a, b) => rank(a) - rank(b) || a.recipe.level - b.recipe.level);
    const more = found.length - ROWS_MAX;
    const making = game.catalog.recipes.get(this.session?.recipeId ?? "");
    return {
      title: station ? (game.catalog.stations.get(station.type)?.name ?? "Make") : "Make",
      sections: [
        ...(recipes.length > ROWS_MAX ? [this.searchBox()] : []),
        { id: "recipes", rows: found.slice(0, ROWS_MAX).map((prospect) => this.row(prospect)) },
        { id: "more", text: more > 0 ? `Search to find ${exact(more)} more.` : "" },
        { id: "none", text: found.length === 0 ? "There is nothing to make." : "" },
      ],
      actions: making && [
        { label: `Stop making ${making.name}`, run: () => game.request("stopCrafting") },
      ],
    };
  }

  private searchBox(): Section {
    const set = (value: string) => {
      this.search = value;
      this.game.changed.emit();
    };
    return { id: "search", fields: [{ label: "Search", value: this.search, set }] };
  }

  private fixturesByDistance(): Fixture[] {
    const away = ({ position }: Fixture) =>
      this.game.pilot.position.distanceTo(new Vector3(...position));
    return this.game.client?.world.fixtures.sort((a, b) => away(a) - away(b)) ?? [];
  }

  private prospect(recipe: Recipe, fixtures: Fixture[]): Prospect {
    const { game } = this;
    const { catalog } = game;
    const times = Math.min(
      ...recipe.inputs.map((input, index) =>
        (index === 0 ? [input, ...recipe.substitutes] : [input]).reduce(
          (sum, { itemId, quantity }) => sum + Math.floor(game.count(itemId) / quantity),
          0,
        ),
      ),
    );
    const has = (id: string | null) =>
      game.count(id) > 0 || game.self?.equipment.some(({ itemId }) => itemId === id);
    const lacks = [...recipe.tools, ...recipe.consumables]
      .filter(({ itemId }) => !has(itemId))
      .map(({ itemId }) => catalog.nameOf(itemId));
    if (recipe.skill && game.levelIn(recipe.skill) < recipe.level) {
      lacks.unshift(`${titled(recipe.skill)} ${recipe.level}`);
    }
    const station = fixtures.find(({ type }) => recipe.stations.includes(type));
    if (recipe.stations.length > 0 && !station) {
      lacks.push(recipe.stations.map((id) => catalog.stations.get(id)?.name ?? id).join(" or "));
    }
    return { recipe, times, lacks, station };
  }

  private row({ recipe, times, lacks, station }: Prospect): Row {
    const { game } = this;
    const { catalog } = game;
    const make = (count: number) => () => {
      const craft = () => game.request("craft", { recipeId: recipe.id, count });
      if (station && !this.station) {
        game.useFixture(station.id, craft);
      } else {
        void craft();
      }
    };
    const needs = lacks.length > 0 ? `Needs ${lacks.join(", ")}` : undefined;
    const isReady = times > 0 && lacks.length === 0;
    const inputs = recipe.inputs.map(({ itemId, quantity }) =>
      counted(catalog.nameOf(itemId), quantity),
    );
    const all = Number.isFinite(times) && times > 1 ? make(times) : undefined;
    return {
      key: recipe.id,
      item: catalog.items.get((recipe.outputs[0] ?? recipe.inputs[0])?.itemId ?? ""),
      title: recipe.name,
      detail: inputs.join(" + "),
      warning: needs ?? (times > 0 ? undefined : "Not enough in your bag"),
      actions: isReady
        ? [
            { label: "Make", run: make(1), tone: "main" },
            { label: "All", run: all },
          ]
        : [],
    };
  }
}

/** What can be made now comes first, and then what the player has the inputs for. */
function rank({ times, lacks }: Prospect): number {
  return (times > 0 ? 0 : 2) + (lacks.length > 0 ? 1 : 0);
}
