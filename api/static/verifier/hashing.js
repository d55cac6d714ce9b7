// Hashes and signatures. Libraries do the work, since browsers withhold WebCrypto from plain http.
import canonicalize from "../vendor/canonicalize-4.0.0/canonicalize.js";
import * as ed25519 from "../vendor/noble-ed25519-3.2.0/index.js";
import { hmac } from "../vendor/noble-hashes-2.5.1/hmac.js";
import { sha256, sha512 } from "../vendor/noble-hashes-2.5.1/sha2.js";
import { bytesToHex, concatBytes, hexToBytes } from "../vendor/noble-hashes-2.5.1/utils.js";

ed25519.hashes.sha512 = sha512;

const encoder = new TextEncoder();
const asBytes = (part) => (typeof part === "string" ? encoder.encode(part) : part);

export { bytesToHex, canonicalize, hexToBytes };

/** The SHA-256 of texts and bytes, joined. */
export const hashOf = (...parts) => sha256(concatBytes(...parts.map(asBytes)));

export const keyedHash = (key, text) => hmac(sha256, key, asBytes(text));

export const isHex = (value, bytes) => typeof value === "string" && value.length === 2 * bytes && /^[0-9a-f]*$/.test(value);

export function isSignedBy(key, signature, text) {
  if (!isHex(key, 32) || !isHex(signature, 64)) return false;
  // The library's default accepts more than RFC 8032 does.
  return ed25519.verify(hexToBytes(signature), asBytes(text), hexToBytes(key), { zip215: false });
}
