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
    const data = new Uint8Array(FITTING_SIZE);
    const found = module.attempt(() => {
      const at = module.lend(data);
      const read = module.exports.files_read_fitting(
        module.lend(viewOf(file)),
        file.byteLength,
        at,
      );
      module.copy(at, data);
      return read;
    }) as Omit<Fitting, "data"> | null;
    return found && { ...found, data };
  }

  /** A GLB of the item with this fitting, in place of any that it had. Null is the figure. */
  writeFitting(
    item: BufferSource,
    avatar: Avatar | null,
    { position = [0, 0, 0], rotation = [0, 0, 0], scale = 1, ...names }: FitOptions,
  ): Uint8Array<ArrayBuffer> {
    const module = this.#module;
    const options = { ...names, position, rotation, scale, exportedAt: new Date().toISOString() };
    const [at, size] = module.attempt(() =>
      module.exports.files_write_fitting(
        module.lend(viewOf(item)),
        item.byteLength,
        (avatar ?? this.#figure).pointer,
        module.lendValue(options),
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
}

function viewOf(file: BufferSource): ArrayBufferView {
  return ArrayBuffer.isView(file) ? file : new Uint8Array(file);
}
