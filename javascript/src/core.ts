// One instance of libgather's core, with libgathervoice.
import { WASM } from "./generated/gather.js";
import { type Handle, Module, type Pointer } from "./module.js";
import { sodium } from "./sodium.js";

type Result = number; // a GatherResult

/** As wasm/exports.h, libgather/unstable.h and the public headers declare them. */
interface Exports {
  link_create_client(
    options: Handle,
    key: Pointer,
    pins: Pointer,
    pinCount: number,
    seed: Pointer,
  ): Pointer;
  events_poll(client: Pointer): Handle;
  requests_send(client: Pointer, name: Pointer, fields: Handle, requestId: number): Handle;
  state_read(client: Pointer, name: Pointer): Handle;
  state_read_player(client: Pointer, playerId: number): Handle;
  state_read_resource(client: Pointer, resourceId: number): Handle;
  state_read_entry(client: Pointer, table: number, id: Pointer): Handle;
  state_read_ids(client: Pointer, table: number): Handle;
  state_of_connection(client: Pointer): number;

  client_link_connected(client: Pointer): void;
  client_link_received(client: Pointer, route: number, packet: Pointer, size: number): void;
  client_link_closed(client: Pointer, reason: number): void;
  client_link_failed(client: Pointer, reason: Pointer, text: Pointer): void;

  gather_timeout_ms(client: Pointer): number;
  gather_leave(client: Pointer): void;
  gather_result_text(result: Result): Pointer;
  gather_set_ticket(client: Pointer, ticket: Pointer): Result;
  gather_move(client: Pointer, position: Pointer, yaw: number): Result;
  gather_send_body(client: Pointer, body: Pointer, capturedUs: bigint): Result;
  gather_send_hands(client: Pointer, hands: Pointer): Result;
  gather_set_drawn(client: Pointer, drawn: number): void;
  gather_show_tracking(client: Pointer, shown: number): void;
  gather_set_menu_open(client: Pointer, open: number): void;
  gather_catalog_find(client: Pointer, table: number, id: Pointer): number;
  gather_shop_pays(client: Pointer, item: number): number;
  gather_lose_body(client: Pointer): void;
  gather_present(
    client: Pointer,
    playerId: number,
    presence: Pointer,
    body: Pointer,
    hands: Pointer,
  ): number;
  gather_send_face(client: Pointer, face: Pointer): Result;
  gather_face(client: Pointer, playerId: number, face: Pointer): number;
  gather_follow(client: Pointer, playerIds: Pointer, count: number): Result;
  gather_set_budget(client: Pointer, kbitPerSecond: number): Result;
  gather_move_object(client: Pointer, id: number, position: Pointer, rotation: Pointer): Result;
  gather_present_object(client: Pointer, id: number, position: Pointer, rotation: Pointer): number;
  gather_send_message(
    client: Pointer,
    to: bigint,
    topic: Pointer,
    json: Pointer,
    reliably: number,
  ): Result;

  voice_create(client: Pointer, rate: number, bitsPerSecond: number, voicesMax: number): Pointer;
  voice_read_speakers(voice: Pointer): Handle;
  voice_read_stats(voice: Pointer): Handle;
  gathervoice_destroy(voice: Pointer): void;
  gathervoice_update(voice: Pointer): void;
  gathervoice_set_microphone(voice: Pointer, microphone: number): void;
  gathervoice_set_mode(voice: Pointer, mode: number): void;
  gathervoice_set_listener(voice: Pointer, position: Pointer, rotation: Pointer): void;
  gathervoice_write(voice: Pointer, samples: Pointer, count: number): void;
  gathervoice_mix(voice: Pointer, pairs: Pointer, count: number): void;
  gathervoice_read(voice: Pointer, channel: number, samples: Pointer, count: number): void;
}

/** What wasm/voice/opus.c imports. */
export interface Codecs {
  codec_create(encodes: number): Pointer;
  codec_reset(codec: Pointer): void;
  codec_set(encoder: Pointer, request: number, value: number): void;
  codec_encode(encoder: Pointer, pcm: Pointer, count: number, out: Pointer, room: number): number;
  codec_decode(
    decoder: Pointer,
    packet: Pointer,
    size: number,
    pcm: Pointer,
    count: number,
  ): number;
  free(): void;
}

const CODEC_IMPORTS = ["create", "reset", "set", "encode", "decode"] as const;

export class Core extends Module<Exports> {
  /** While there is a voice. */
  codecs: Codecs | undefined;

  /** `link` has the functions that wasm/link.c imports. */
  start(link: WebAssembly.ModuleImports): Promise<void> {
    const imports: WebAssembly.ModuleImports = {
      ...link,
      ...sodium((at, size) => this.bytes(at, size)),
    };
    for (const name of CODEC_IMPORTS) {
      imports[`codec_${name}`] = (...values: [number, number, number, number, number]) =>
        (this.codecs?.[`codec_${name}`] as (...values: number[]) => unknown)(...values);
    }
    return this.instantiate(WASM, imports);
  }
}
