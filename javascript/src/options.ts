// What `connect` takes, and where a player's key and a server's pin are kept.
import { x25519 } from "@noble/curves/ed25519.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils.js";

export const KEY_SIZE = 32;
const KEY_ITEM = "gather.key";

export interface KeyStorage {
  getItem(name: string): string | null;
  setItem(name: string, value: string): void;
}

export interface Options {
  /** For a new account. An old one keeps its own. */
  name: string;
  /** The secret key that is the player's account, from `makeKey`. By default, that of `storage`. */
  key?: string;
  /** The keys that the server may have. By default, the one that it had at the first visit. */
  pins?: readonly string[];
  /** Keeps the key and the pins that are not given. In a page it is `localStorage` by default. */
  storage?: KeyStorage;
  password?: string;
  invite?: string;
  /** A JWT from the game's backend, whose subject is then the account. */
  ticket?: string;
  /** An id that means something to the game. */
  avatar?: string;
  /** In metres, from 0.5 to 2.5; 1.6 by default. */
  height?: number;
  leftHanded?: boolean;
  /** Whether to connect again after a restart or a lost link; true by default. */
  reconnect?: boolean;
}

/** A new secret key, as 64 hex digits. Whoever has it has the account. */
export function makeKey(): string {
  return bytesToHex(randomBytes(KEY_SIZE));
}

/** The public half of a key, by which a server knows the player. */
export function publicKey(key: string): string {
  return bytesToHex(x25519.getPublicKey(readKey(key, "A key")));
}

function readKey(text: string, what: string): Uint8Array {
  if (!/^[0-9a-f]{64}$/i.test(text.trim())) {
    throw new TypeError(`${what} must be 64 hex digits.`);
  }
  return hexToBytes(text.trim());
}

/** @internal */
export function socketUrl(address: string | URL): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^(ws|http)s?:$/.test(url.protocol)) {
    throw new TypeError("The address must start with ws://, wss://, http:// or https://.");
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname === "/" ? "/ws" : url.pathname;
  url.hash = "";
  return url;
}

/** @internal */
export function loadKeys(url: URL, options: Options) {
  const needsStorage = options.key === undefined || !options.pins?.length;
  const storage =
    options.storage ?? (needsStorage && typeof window === "object" ? localStorage : undefined);
  let key = options.key ?? storage?.getItem(KEY_ITEM);
  if (typeof key !== "string") {
    if (!storage && !options.ticket) {
      throw new TypeError(
        "Outside a page, pass a key from makeKey(), or a storage to keep one in.",
      );
    }
    // Kept before it is used, so that no account is made whose key is then lost.
    key = makeKey();
    storage?.setItem(KEY_ITEM, key);
  }
  const pinItem = `gather.pin ${url.host}${url.pathname}`;
  const stored = storage?.getItem(pinItem);
  const pins = options.pins?.length ? options.pins : stored ? [stored] : [];
  return {
    key: readKey(key, "The key"),
    pins: concatBytes(...pins.map((pin) => readKey(pin, "A pin"))),
    pin(serverKey: string) {
      if (pins.length === 0) {
        storage?.setItem(pinItem, serverKey);
      }
    },
  };
}
