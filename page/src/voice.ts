// The page's voice: it plays the others from where they stand, and has the microphone's button.

import { type Client, EXPRESSIONS } from "gatherd-client";
import type { AudioDevices, Voice } from "gatherd-client/voice";
import { type Camera, MathUtils, Quaternion, Vector3 } from "three";
import type { Body } from "./avatars/bodies";
import type { Hud, Tool } from "./hud/hud";

const EARS_BELOW_CROWN_M = 0.12;
/** A camera looks along -Z, and a head along +Z. */
const HALF_TURN = new Quaternion(0, 1, 0, 0);
/** As libgather moves the mouths of others. */
const MOUTH_DB = { shut: -48, open: -18 };

/** By the names of the errors of getUserMedia. */
const REFUSALS: Partial<Record<string, string>> = {
  NotAllowedError:
    "The microphone is not allowed. Allow it in the browser's settings for this site.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone would not start. Another program may be using it.",
};

export class VoiceChat {
  /** Once it has loaded, and for as long as its client lasts. */
  audio?: AudioDevices;
  private loading?: Promise<AudioDevices>;
  private mode: Voice["mode"] = "talk";
  private wasOpen = false;

  constructor(private readonly hud: Hud) {
    const { connection } = hud.game;
    connection.opened.listen((client) => this.start(client));
    // Nobody is recorded behind a panel that has no button to stop it.
    connection.changed.listen(() => {
      if (!["playing", "reconnecting"].includes(connection.status.state)) {
        this.audio?.closeMicrophone();
      }
    });
    connection.on("voiceState", ({ muted }) => {
      hud.notices.tell("trouble", muted ? "You are muted, so nobody hears you." : "");
    });
    hud.extraTools.push(() => this.tool);
    this.offerMode("Whisper", "whisper");
    this.offerMode("Shout", "shout");
  }

  get isOpen(): boolean {
    return (this.audio?.voice.microphone ?? "closed") !== "closed";
  }

  /** The ears are the player's, and turn with the view. Call it before the bodies are posed. */
  update(own: Body | undefined, camera: Camera): void {
    const { game } = this.hud;
    if (this.wasOpen !== this.isOpen) {
      this.wasOpen = this.isOpen;
      game.changed.emit();
    }
    if (own && this.audio) {
      const { voice } = this.audio;
      const ears = new Vector3(0, -EARS_BELOW_CROWN_M, 0)
        .add(own.crown)
        .add(game.surroundings.origin);
      const turn = camera.getWorldQuaternion(new Quaternion()).multiply(HALF_TURN);
      voice.setListener(ears.toArray(), turn.toArray());
      const { isSending, inputLevelDb } = voice.stats;
      const open = MathUtils.inverseLerp(MOUTH_DB.shut, MOUTH_DB.open, inputLevelDb);
      own.actor.face.expressions[EXPRESSIONS.indexOf("aa")] = isSending
        ? MathUtils.clamp(open, 0, 1)
        : 0;
    }
  }

  private get tool(): Tool {
    const { isOpen } = this;
    const label = isOpen ? "Mic on" : "Mic off";
    return { id: "microphone", label, key: "KeyV", pressed: isOpen, run: () => this.toggle() };
  }

  private async toggle(): Promise<void> {
    try {
      if (this.isOpen) {
        this.audio?.closeMicrophone();
      } else {
        await (await this.loading)?.openMicrophone();
      }
    } catch (error) {
      const { name, message } = error as Error;
      this.hud.notices.tell("trouble", REFUSALS[name] ?? message);
    }
  }

  private offerMode(label: string, mode: Voice["mode"]): void {
    const isChosen = () => this.mode === mode;
    this.hud.menu.extras.push({
      label,
      get pressed() {
        return isChosen();
      },
      run: () => {
        this.mode = isChosen() ? "talk" : mode;
        this.applyMode();
        this.hud.game.changed.emit();
      },
    });
  }

  private applyMode(): void {
    if (this.audio) {
      this.audio.voice.mode = this.mode;
    }
  }

  /** If it fails, the button says why. */
  private start(client: Client): void {
    this.loading?.then((audio) => audio.close()).catch(() => undefined);
    this.audio = undefined;
    const loading = import("gatherd-client/voice").then(({ connectAudio }) => connectAudio(client));
    this.loading = loading;
    loading.then(
      (audio) => {
        this.audio = loading === this.loading ? audio : this.audio;
        this.applyMode();
      },
      () => undefined,
    );
  }
}
