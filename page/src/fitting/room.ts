// The fitting room: puts an item in an avatar's hand while a clip plays, and exports a V2 file.

import { Presence } from "gatherd-client";
import type { Action, Actor } from "gatherd-client/rig";
import * as THREE from "three";
import { PAINT, Sculpt } from "../art/sculpt";
import type { ItemModels } from "../assets/item_models";
import type { Library, ModelFile } from "../assets/library";
import { meshesOf } from "../assets/model";
import { type Body, bodyOf } from "../avatars/bodies";
import type { Game } from "../game/game";
import { Orbit } from "../play/orbit";
import { find, make, setText } from "../ui/dom";
import { download } from "../ui/files";
import { type Choice, choicesFrom, GROUPS } from "./choices";
import { type Adjustment, Sliders } from "./sliders";
import { encode, loadWorkpiece, matrixOf, type Workpiece } from "./workpiece";

const WALK_M_PER_S = 2;

export class FittingRoom {
  readonly group = new THREE.Group();
  readonly orbit = Object.assign(new Orbit(), { yaw: -0.7, pitch: 0.18, distanceM: 3.2 });
  readonly item = new THREE.Group();
  workpiece?: Workpiece;
  mannequin?: Body;
  private readonly actor: Actor;
  private readonly presence = new Presence();
  private choices: Choice[] = [];
  private readonly adjustments = new Map<string, Adjustment>();
  private readonly sliders = new Sliders(find("fit-sliders"));
  private readonly avatarList = find("fit-avatar", HTMLSelectElement);
  private readonly itemList = find("fit-item", HTMLSelectElement);
  private readonly clipList = find("fit-clip", HTMLSelectElement);

  constructor(
    private readonly game: Game,
    private readonly models: ItemModels,
    private readonly library: Library,
  ) {
    this.actor = library.rig.actor();
    const dais = new THREE.Mesh(
      new Sculpt().rod(0x56636f, [1.25, 1.2, 0.1], { at: [0, -0.1, 0] }, 24).geometry(),
      PAINT,
    );
    dais.receiveShadow = true;
    this.item.matrixAutoUpdate = this.group.visible = false;
    this.group.add(dais, this.item);
    find("close-fitting").onclick = () => this.toggle();
    this.itemList.onchange = () => void this.choose();
    find("fit-export").onclick = () => void this.export();
    find("fit-reset").onclick = () =>
      (this.sliders.value = this.workpiece?.start ?? this.sliders.value);
  }

  get open(): boolean {
    return this.group.visible;
  }

  toggle(): void {
    this.group.visible = document.body.classList.toggle("fitting");
    if (this.open) {
      this.fillLists();
      void this.choose();
    }
  }

  /** Poses the mannequin, and puts the item in its hand. */
  update(elapsedS: number): Body {
    const { actor, avatarFile } = this;
    const walks = this.clipList.value === "walk";
    actor.avatar = avatarFile?.avatar ?? null;
    actor.action = walks ? "idle" : (this.clipList.value as Action);
    this.presence.velocity[2] = walks ? WALK_M_PER_S : 0;
    actor.pose(this.presence, elapsedS);
    const hand = actor.anchor(this.library.rig.slotBone(this.workpiece?.choice.slot ?? "weapon"));
    this.item.visible = hand !== null;
    if (hand) {
      this.item.matrix.fromArray(hand).multiply(matrixOf(this.sliders.value));
    }
    return (this.mannequin = bodyOf(actor, avatarFile));
  }

  private get avatarFile(): ModelFile | undefined {
    const { avatars } = this.game.catalog;
    return this.library.peek(avatars.find(({ path }) => path === this.avatarList.value));
  }

  private fillLists(): void {
    const [avatar, item] = [this.avatarList.value, this.itemList.value];
    const option = (label: string, value: string, chosen: string) =>
      new Option(label, value, false, value === chosen);
    this.avatarList.replaceChildren(
      option("Low-poly figure", "", avatar),
      ...this.game.catalog.avatars.map(({ name, path }) => option(name, path, avatar)),
    );
    this.choices = choicesFrom(this.game.catalog);
    this.itemList.replaceChildren(
      ...GROUPS.map((label) => {
        const options = this.choices
          .filter(({ group }) => group === label)
          .map(({ name, id }) => option(name, id, item));
        return Object.assign(make("optgroup", "", ...options), { label });
      }),
    );
  }

  private async choose(): Promise<void> {
    const chosen = () => this.choices.find(({ id }) => id === this.itemList.value);
    const choice = chosen();
    const workpiece = choice && (await loadWorkpiece(choice, this.models, this.library));
    if (!workpiece || choice !== chosen()) {
      return;
    }
    if (this.workpiece) {
      this.adjustments.set(this.workpiece.choice.id, this.sliders.value);
    }
    this.workpiece = workpiece;
    this.sliders.value = this.adjustments.get(choice.id) ?? workpiece.start;
    this.item.clear().add(meshesOf(workpiece.model));
  }

  private async export(): Promise<void> {
    if (!this.workpiece) {
      return;
    }
    const { choice, bytes, model } = this.workpiece;
    const { id: name, slot, weaponType } = choice;
    const fit = { slot, weaponType, avatarId: this.avatarList.value, ...this.sliders.value };
    const avatar = this.avatarFile?.avatar ?? null;
    const file = this.library.rig.writeFitting(bytes ?? (await encode(model)), avatar, fit);
    const fitted = { path: `${name}.glb`, name, url: URL.createObjectURL(new Blob([file])) };
    const others = this.game.catalog.assets.filter((asset) => asset.name !== name);
    this.game.setAssets([{ ...fitted, avatar: false }, ...others]);
    download(fitted.path, fitted.url);
    setText(find("fit-result"), `Saved ${fitted.path}. To keep it, put it under Web:sAssets.`);
  }
}
