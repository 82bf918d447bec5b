// A panel as plain data: what it says, and what can be done in it. ui/panel.tsx draws one, for
// a screen or a headset. Nothing in this folder touches the DOM.

import type { Item } from "../game/catalog";

export interface Action {
  label: string;
  /** Without one it is shown, but cannot be pressed. */
  run?: () => unknown;
  tone?: "main" | "danger";
  /** Of a switch, or of one among several choices. */
  pressed?: boolean;
  /** The seed of a figure's looks. Its picture stands for the label. */
  portrait?: number;
}

/** One square of a grid. */
export interface Cell {
  item?: Item;
  /** Short, for its corner. */
  badge?: string;
  /** In full. An empty cell may have one too, such as its slot's. */
  label: string;
  detail?: string;
  /** Offered once the cell is selected. */
  actions: Action[];
  /** What a mouse's click does at once, and with Shift. Only for what can be undone. */
  quick?: { one: () => unknown; all: () => unknown };
}

export interface Row {
  /** The same for as long as it is about the same thing. */
  key: string;
  item?: Item;
  title: string;
  detail?: string;
  /** What is lacking. */
  warning?: string;
  /** At its end, such as a level. */
  figure?: string;
  /** From 0 to 1. */
  progress?: number;
  actions?: Action[];
}

export interface Field {
  label: string;
  value: string;
  set: (value: string) => void;
  kind?: "password" | "number";
  /** What is wrong with the value. */
  problem?: string;
  /** What Enter does. */
  submit?: () => unknown;
}

/** Its parts are drawn in this order. */
export interface Section {
  /** Unique in its panel. */
  id: string;
  title?: string;
  /** Beside the title, such as how full it is. */
  aside?: string;
  text?: string;
  cells?: Cell[];
  rows?: Row[];
  fields?: Field[];
  actions?: Action[];
}

export interface Panel {
  title: string;
  sections: Section[];
  /** At its foot, always in sight. */
  actions?: Action[];
}

/** The state behind a panel. */
export interface Source {
  readonly id: string;
  /** Called for each drawing. */
  panel(): Panel;
  opened?(): void;
  /** By the player, and not by the game. */
  dismissed?(): void;
}
