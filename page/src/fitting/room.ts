// The fitting room: it shows a model on an avatar while a clip plays, and exports it with its fit.

import type { FitOptions, Wear } from "gatherd-client/rig";
import * as THREE from "three";
import { PAINT, Sculpt } from "../art/sculpt";
import { castAvatar } from "../assets/casting";
import type { ItemModels } from "../assets/item_models";
import type { Library, ModelFile } from "../assets/library";
import type { Body } from "../avatars/bodies";
import type { Game } from "../game/game";
import { Orbit } from "../play/orbit";
import { find, make, setText } from "../ui/dom";
import { type Choice, choicesFrom, GROUPS } from "./choices";
import { Mannequin } from "./mannequin";
import { downloadAs, upload } from "./saving";
import { type Adjustment, Sliders } from "./sliders";
import { describe, usageOf } from "./usage";
import { encode, loadWorkpiece, type Workpiece } from "./workpiece";

const STANDARD_HEIGHT_M = 1.6;
const LOOKED_AT = 0.6; // of the avatar's height

/** Of the list of models: whichever file the world has for the thing, and our own model. */
const [IN_USE, BUILT_IN] = ["", "/"];

/** Keeps what was chosen, where that is still there. */
function refill(list: HTMLSelectElement, entries: HTMLElement[], chosen = list.value): void {
  list.replaceChildren(...entries);
  list.value = chosen;
  list.selectedIndex = Math.max(list.selectedIndex, 0);
}

export class FittingRoom {
  readonly group = new THREE.Group();
  readonly orbit = Object.assign(new Orbit(), { yaw: -0.7, pitch: 0.18, distanceM: 3.6 });
  readonly mannequin: Mannequin;
  /** Undefined while it loads. */
  workpiece?: Workpiece;
  private choices: Choice[] = [];
  /** What the maker has set, by the path of each export. */
  private readonly adjustments = new Map<string, Adjustment>();
  private readonly sliders = new Sliders(find("fit-sliders"), () => this.keepAdjustment());
  private readonly avatarList = find("fit-avatar", HTMLSelectElement);
  private readonly itemList = find("fit-item", HTMLSelectElement);
  private readonly modelList = find("fit-model", HTMLSelectElement);
  private readonly clipList = find("fit-clip", HTMLSelectElement);
  private readonly keyField = find("fit-key", HTMLInputElement);
  private readonly exportButton = find("fit-export", HTMLButtonElement);
  private readonly result = find("fit-result");
  private loads = 0;
  private isExporting = false;

  constructor(
    private readonly game: Game,
    private readonly models: ItemModels,
    private readonly library: Library,
  ) {
    const dais = new THREE.Mesh(
      new Sculpt().rod(0x56636f, [1.25, 1.2, 0.1], { at: [0, -0.1, 0] }, 24).geometry(),
      PAINT,
    );
    dais.receiveShadow = true;
    this.mannequin = new Mannequin(library.rig);
    this.group.visible = false;
    this.group.add(dais, this.mannequin.item);
    find("close-fitting").onclick = () => this.toggle();
    this.itemList.onchange = () => {
      this.modelList.value = IN_USE;
      setText(this.result, "");
      void this.load();
    };
    this.modelList.onchange = () => void this.load();
    this.exportButton.onclick = () => void this.export();
    find("fit-reset").onclick = () => {
      this.adjustments.delete(this.itemList.value);
      void this.load();
    };
    game.recast.listen(() => this.open && this.refresh());
    // A maker comes back from the program in which they have saved a model.
    addEventListener("focus", () => this.open && void game.listAssets());
  }

  get open(): boolean {
    return this.group.visible;
  }

  /** For the camera. */
  get target(): THREE.Vector3 {
    return new THREE.Vector3(0, this.mannequin.body.crown.y * LOOKED_AT, 0);
  }

  set makerKey(key: string) {
    this.keyField.value = key;
  }

  toggle(): void {
    const { game } = this;
    this.group.visible = document.body.classList.toggle("fitting");
    if (this.open) {
      this.refresh();
      this.avatarList.value =
        (game.self && castAvatar(game.catalog.avatars, game.self))?.path ?? "";
      void game.listAssets();
    }
  }

  update(elapsedS: number): Body {
    const { game, mannequin } = this;
    const { wear, problem } = this.tryFitting();
    const height = game.self?.height ?? STANDARD_HEIGHT_M;
    const { leftHanded } = game.profile.choices;
    const [file, clip] = [this.avatarFile, this.clipList.value];
    mannequin.pose({ file, clip, height, leftHanded, wear }, elapsedS);
    this.exportButton.disabled = !wear || this.isExporting;
    setText(this.exportButton, this.keyField.value.trim() ? "Export" : "Download");
    setText(find("fit-problem"), problem ?? "");
    return mannequin.body;
  }

  private get avatarFile(): ModelFile | undefined {
    const { avatars } = this.game.catalog;
    return this.library.peek(avatars.find(({ path }) => path === this.avatarList.value));
  }

  private optionsFor({ choice: { wear } }: Workpiece): FitOptions {
    const { slot, weaponType } = wear;
    return { slot, weaponType, avatarId: this.avatarList.value, ...this.sliders.value };
  }

  private tryFitting(): { wear?: Wear; problem?: string } {
    const { workpiece } = this;
    if (!workpiece) {
      return { problem: this.choices.length === 0 ? "There is nothing to fit yet." : "" };
    }
    try {
      const avatar = this.avatarFile?.avatar ?? null;
      const fitting = this.library.rig.makeFitting(avatar, this.optionsFor(workpiece));
      return { wear: { ...workpiece.choice.wear, fitting } };
    } catch (error) {
      return { problem: `That will not do: ${(error as Error).message}.` };
    }
  }

  private keepAdjustment(): void {
    if (this.workpiece) {
      this.adjustments.set(this.workpiece.choice.path, this.sliders.value);
    }
  }

  /** Everything is named by its path, so a choice outlasts a change of content or of files. */
  private refresh(): void {
    const { catalog } = this.game;
    const files = (avatars: boolean) =>
      catalog.assets.filter(({ avatar }) => avatar === avatars).map(({ path }) => new Option(path));
    this.choices = choicesFrom(catalog);
    const groups = GROUPS.flatMap((label) => {
      const options = this.choices
        .filter(({ group }) => group === label)
        .map(({ thing, path }) => new Option(thing.name, path));
      return options.length > 0 ? Object.assign(make("optgroup", "", ...options), { label }) : [];
    });
    refill(this.avatarList, [new Option("Low-poly figure", ""), ...files(true)]);
    refill(this.itemList, groups);
    refill(this.modelList, [
      new Option("The one in use", IN_USE),
      new Option("The built-in one", BUILT_IN),
      ...files(false),
    ]);
    const objectKinds = [...this.game.objects.all.values()].map(({ kind }) => kind);
    const { uses, builtIn, unused } = usageOf(catalog, objectKinds);
    const lines = (texts: string[]) =>
      (texts.length > 0 ? texts : ["None"]).map((text) => make("li", "", text));
    find("fit-uses").replaceChildren(...lines(uses));
    find("fit-unused").replaceChildren(...lines(unused));
    setText(find("fit-built-in"), builtIn.join(" · ") || "None");
    void this.load();
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const choice = this.choices.find(({ path }) => path === this.itemList.value);
    const { value: model } = this.modelList;
    const asset =
      model === IN_USE
        ? choice?.thing.asset
        : this.game.catalog.assets.find(({ path }) => path === model);
    const inUse = choice ? `The world uses ${describe(choice.thing)}.` : "";
    setText(find("fit-file"), inUse);
    this.workpiece = undefined;
    const workpiece = choice && (await loadWorkpiece(choice, asset, this.models, this.library));
    if (load !== this.loads) {
      return;
    }
    this.workpiece = workpiece;
    this.mannequin.hold(workpiece?.model);
    if (workpiece) {
      this.sliders.value = this.adjustments.get(choice.path) ?? workpiece.start;
    } else if (asset) {
      setText(find("fit-file"), `${inUse} ${this.library.problemWith(asset)}`);
    }
  }

  private async export(): Promise<void> {
    const { workpiece, result } = this;
    if (!workpiece) {
      return;
    }
    const [options, avatar] = [this.optionsFor(workpiece), this.avatarFile?.avatar ?? null];
    const [{ path }, key] = [workpiece.choice, this.keyField.value.trim()];
    this.keepAdjustment();
    this.isExporting = true;
    setText(result, "");
    try {
      const source = workpiece.bytes ?? (await encode(workpiece.model));
      const file = this.library.rig.writeFitting(source, avatar, options);
      if (key) {
        await upload(path, file, key);
        setText(result, `Saved ${path}. ${await this.outcomeOf(path, file)}`);
      } else {
        downloadAs(path, file);
        setText(
          result,
          `Downloaded. The world is unchanged until the file is ${path} in Web:sAssets.`,
        );
      }
    } catch (error) {
      setText(result, `Nothing was saved. ${(error as Error).message}`);
    }
    this.isExporting = false;
  }

  /** It looks at what the world really has. */
  private async outcomeOf(path: string, saved: Uint8Array): Promise<string> {
    await this.game.listAssets();
    const asset = choicesFrom(this.game.catalog).find((each) => each.path === path)?.thing.asset;
    const loaded = new Uint8Array(
      (asset && (await this.library.load(asset))?.bytes) ?? new ArrayBuffer(0),
    );
    return loaded.length === saved.length && loaded.every((byte, at) => byte === saved[at])
      ? "The world shows it to you now, and to others when they next join."
      : "This page could not load it back, and still shows the earlier model.";
  }
}
