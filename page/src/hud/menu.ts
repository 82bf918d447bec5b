// The menu: the player's looks, their key, and the list of controls.

import { OFFERED_SEEDS } from "../art/figure";
import type { Game } from "../game/game";
import type { KeyKeeper } from "./key_keeper";
import type { Action, Panel, Section, Source } from "./panel";
import { titled } from "./words";

const CONTROLS = [
  "Click or tap to walk, and to use what is there.",
  "Drag to look around. Scroll or pinch to zoom.",
  "W A S D walk, E uses what is nearest, and Enter chats.",
  "Right-click an item for more. With Shift, a click moves all of it.",
];
const HEADSET_CONTROLS = [
  "Point and pull the trigger to press, to walk, and to use what is there.",
  "The left stick walks. The right stick turns, and scrolls.",
  "A draws your weapon, and B banks what you have gathered.",
  "Y closes a panel, or opens this menu.",
];

export function avatarSection(game: Game): Section {
  const { avatars } = game.catalog;
  const choice = (label: string, avatar: string): Action => ({
    label,
    pressed: avatar === game.profile.choices.avatar,
    run: () => game.setLooks({ avatar }),
  });
  const files = avatars.map(({ name, path }) => {
    const isAlone = avatars.filter((other) => other.name === name).length === 1;
    return choice(isAlone ? titled(name) : path, path);
  });
  const figures = OFFERED_SEEDS.map((seed, index) => ({
    ...choice(`Figure ${index + 1}`, `figure-${seed}`),
    portrait: seed,
  }));
  return { id: "avatar", title: "Avatar", actions: [...figures, ...files, choice("Any", "")] };
}

export class Menu implements Source {
  readonly id = "menu";
  /** For other parts of the page to add to. */
  readonly extras: Action[] = [];

  constructor(
    private readonly game: Game,
    private readonly keys: KeyKeeper,
    private readonly inHeadset: () => boolean,
  ) {}

  panel(): Panel {
    const { game } = this;
    const { leftHanded } = game.profile.choices;
    const controls = this.inHeadset() ? HEADSET_CONTROLS : CONTROLS;
    const cosmetics = [...game.catalog.cosmetics.values()]
      .filter(({ owned }) => owned)
      .map(({ id: cosmeticId, name }) => ({
        label: name,
        pressed: game.self?.cosmeticIds.includes(cosmeticId) ?? false,
        run: () => game.request("toggleCosmetic", { cosmeticId }),
      }));
    const switches = [
      { label: "Weapon drawn", pressed: game.drawn, run: () => game.toggleDrawn() },
      {
        label: "Left-handed",
        pressed: leftHanded,
        run: () => game.setLooks({ leftHanded: !leftHanded }),
      },
      { label: "Others' tracking", pressed: game.trackingShown, run: () => game.toggleTracking() },
    ];
    return {
      title: game.self?.name ?? "Menu",
      sections: [
        { id: "switches", actions: switches },
        { id: "extras", actions: this.extras },
        avatarSection(game),
        { id: "cosmetics", title: cosmetics.length > 0 ? "Cosmetics" : "", actions: cosmetics },
        ...this.keys.sections,
        { id: "controls", title: "Controls", text: controls.join("\n") },
      ],
    };
  }
}
