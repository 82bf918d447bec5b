// The functions of libsodium that the core calls, on the noble libraries. Each takes libsodium's
// arguments: pointers into the module's memory, and lengths that may be 64 bits wide.
import { chacha20, chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { x25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const KEY_SIZE = 32;
const NONCE_SIZE = 12;
const DETERMINISTIC_NONCE = new TextEncoder().encode("LibsodiumDRG");

type Size = number | bigint;

export function sodium(bytes: (at: number, size: number) => Uint8Array) {
  const view = (at: number, size: Size) => bytes(at, Number(size));
  const hashes = new Map<number, ReturnType<typeof sha256.create>>();
  const aead = (key: number, nonce: number, associated: Uint8Array) =>
    chacha20poly1305(view(key, KEY_SIZE), view(nonce, NONCE_SIZE), associated);

  const put = (at: number, result: Uint8Array) => {
    view(at, result.length).set(result);
    result.fill(0);
    return 0;
  };

  // Where noble throws, as on a forged packet or a weak key, libsodium returns -1.
  const attempt = (at: number, work: () => Uint8Array) => {
    try {
      return put(at, work());
    } catch {
      return -1;
    }
  };

  const withoutAes = () => {
    throw new Error("AES is only for the UDP lane");
  };

  return {
    crypto_aead_chacha20poly1305_ietf_encrypt: (
      out: number,
      _outSize: number,
      text: number,
      size: Size,
      associated: number,
      associatedSize: Size,
      _secret: number,
      nonce: number,
      key: number,
    ) => put(out, aead(key, nonce, view(associated, associatedSize)).encrypt(view(text, size))),
    crypto_aead_chacha20poly1305_ietf_decrypt: (
      out: number,
      _outSize: number,
      _secret: number,
      text: number,
      size: Size,
      associated: number,
      associatedSize: Size,
      nonce: number,
      key: number,
    ) =>
      attempt(out, () =>
        aead(key, nonce, view(associated, associatedSize)).decrypt(view(text, size)),
      ),

    crypto_aead_aes256gcm_is_available: () => 0,
    crypto_aead_aes256gcm_beforenm: withoutAes,
    crypto_aead_aes256gcm_encrypt_afternm: withoutAes,
    crypto_aead_aes256gcm_decrypt_afternm: withoutAes,

    crypto_scalarmult: (out: number, secret: number, theirs: number) =>
      attempt(out, () =>
        x25519.getSharedSecret(view(secret, KEY_SIZE).slice(), view(theirs, KEY_SIZE).slice()),
      ),
    crypto_scalarmult_base: (out: number, secret: number) =>
      put(out, x25519.getPublicKey(view(secret, KEY_SIZE).slice())),

    crypto_auth_hmacsha256: (out: number, text: number, size: Size, key: number) =>
      put(out, hmac(sha256, view(key, KEY_SIZE), view(text, size))),
    crypto_hash_sha256_init: (state: number) => {
      hashes.set(state, sha256.create());
      return 0;
    },
    crypto_hash_sha256_update: (state: number, text: number, size: Size) =>
      hashes.get(state)?.update(view(text, size)) ? 0 : -1,
    crypto_hash_sha256_final: (state: number, out: number) => {
      const hash = hashes.get(state);
      hashes.delete(state);
      return hash ? put(out, hash.digest()) : -1;
    },

    randombytes_buf_deterministic: (out: number, size: number, seed: number) => {
      put(out, chacha20(view(seed, KEY_SIZE).slice(), DETERMINISTIC_NONCE, new Uint8Array(size)));
    },
    sodium_memzero: (at: number, size: number) => {
      view(at, size).fill(0);
    },
    sodium_bin2hex: (out: number, _outSize: number, from: number, size: number) => {
      put(out, new TextEncoder().encode(`${bytesToHex(view(from, size))}\0`));
      return out;
    },
  };
}
