// libgatherrig: it reads avatars and fitted items, and makes actors. It needs no connection.
import { BONES, FITTING_SIZE } from "../generated/types.js";
import { Actor } from "./actor.js";
import type { Avatar, FitOptions, Fitting } from "./files.js";
import { RigModule } from "./module.js";

export async function loadRig(): Promise<Rig> {
  const module = new RigModule();
  await module.start();
  return new Rig(module);
}

/** Its methods throw an Error that says what is wrong with a file. Nothing needs to be freed. */
export class Rig {
  readonly #module: RigModule;
  readonly #figure: Avatar;

  /** @internal */
  constructor(module: RigModule) {
    this.#module = module;
    this.#figure = module.attempt(() => module.exports.files_read_avatar(0, 0)) as Avatar;
  }

  /** Reads a VRM 0.x or 1.0 file, or a GLB that holds a whole humanoid. */
  readAvatar(file: BufferSource): Avatar {
    const module = this.#module;
    const avatar = module.attempt(() =>
      module.exports.files_read_avatar(module.lend(viewOf(file)), file.byteLength),
    ) as Avatar;
    const { pointer } = avatar;
    module.collector.register(avatar, module.exports.files_free_avatar.bind(null, pointer));
    return avatar;
  }

  /** Null for a model that has not been fitted. */
  readFitting(file: BufferSource): Fitting | null {
    const module = this.#module;
    return this.#fitting((at) =>
      module.exports.files_read_fitting(module.lend(viewOf(file)), file.byteLength, at),
    );
  }

  /** What `writeFitting` would give, but for the model as it is: a preview. Null is the figure. */
  makeFitting(avatar: Avatar | null, options: FitOptions): Fitting {
    const module = this.#module;
    const { pointer } = avatar ?? this.#figure;
    return this.#fitting((at) =>
      module.exports.files_make_fitting(pointer, module.lendValue(settled(options)), at),
    ) as Fitting;
  }

  /** A GLB of the item with this fitting, in place of any that it had. */
  writeFitting(
    item: BufferSource,
    avatar: Avatar | null,
    options: FitOptions,
  ): Uint8Array<ArrayBuffer> {
    const module = this.#module;
    const [at, size] = module.attempt(() =>
      module.exports.files_write_fitting(
        module.lend(viewOf(item)),
        item.byteLength,
        (avatar ?? this.#figure).pointer,
        module.lendValue({ ...settled(options), exportedAt: new Date().toISOString() }),
      ),
    ) as [number, number];
    const file = module.bytes(at, size).slice();
    module.exports.free(at);
    return file;
  }

  /** The bone that a slot's items are fitted to. */
  slotBone(slot: string): (typeof BONES)[number] {
    const module = this.#module;
    const bone = module.scope(() => module.exports.gatherrig_slot_bone(module.lendText(slot)));
    return BONES[bone] ?? "rightHand";
  }

  /** `phaseSeconds` is where its animation starts, so that a crowd does not chop in step. */
  actor(phaseSeconds = 0): Actor {
    return new Actor(this.#module, this.#figure, phaseSeconds);
  }

  #fitting(fill: (at: number) => number): Fitting | null {
    const module = this.#module;
    const data = new Uint8Array(FITTING_SIZE);
    const found = module.attempt(() => {
      const at = module.lend(data);
      const described = fill(at);
      module.copy(at, data);
      return described;
    }) as Omit<Fitting, "data"> | null;
    return found && { ...found, data };
  }
}

function settled({ position = [0, 0, 0], rotation = [0, 0, 0], scale = 1, ...names }: FitOptions) {
  // To libgatherrig a scale of 0 means 1.
  return { ...names, position, rotation, scale: scale === 0 ? NaN : scale };
}

function viewOf(file: BufferSource): ArrayBufferView {
  return ArrayBuffer.isView(file) ? file : new Uint8Array(file);
}
