"""The server's Ed25519 signature on a finished match's export. See docs/export-format.md."""

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec.structs import replace

from events.exports.format import ExportHeader, Signature, Unsound


class Signer:
    def __init__(self, secret: bytes) -> None:
        """`secret` is the private key: 32 bytes."""
        self._key = Ed25519PrivateKey.from_private_bytes(secret)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def signed(self, header: ExportHeader) -> ExportHeader:
        return replace(header, signature=Signature(self.public_key, self._key.sign(_message(header)).hex()))


def check_signature(header: ExportHeader) -> None:
    """An export with no signature passes. Whose key it is, the caller must judge."""
    if header.signature is None:
        return
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(header.signature.key))
        key.verify(bytes.fromhex(header.signature.value), _message(header))
    except (InvalidSignature, ValueError) as error:
        raise Unsound(
            "The signature does not fit: the names, or the signature itself, were changed."
        ) from error


def _message(header: ExportHeader) -> bytes:
    return b"turnstream-export:" + rfc8785.dumps(
        {"head": header.head, "match": header.match, "words": header.words}
    )
