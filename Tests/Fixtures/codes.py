"""A second implementation of one-time codes and of authenticators' sealed files, for the tests.

Usage: codes.py JOB [PASSWORD] < input > output. The password is given in hexadecimal, so that nothing normalises it.
"""

import base64
import hashlib
import hmac
import json
import os
import sys
import uuid
import zlib

import argon2.low_level
import nacl.bindings
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM


def b64(data):
    return base64.b64encode(data).decode()


def argon2id(password, salt, passes, kibibytes, lanes):
    return argon2.low_level.hash_secret_raw(password, salt, passes, kibibytes, lanes, 32, argon2.low_level.Type.ID)


def cbc(key, iv, plain):
    padding = 16 - len(plain) % 16
    return Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor().update(plain + bytes([padding]) * padding)


def gcm(key, plain, associated=None):
    nonce = os.urandom(12)
    return nonce + AESGCM(key).encrypt(nonce, plain, associated)


def codes(lines, _):
    """Each line is: a hash, a key in hexadecimal, a counter, and a number of digits."""
    result = []
    for line in lines.decode().splitlines():
        name, key, counter, digits = line.split()
        tag = hmac.digest(bytes.fromhex(key), int(counter).to_bytes(8, "big"), name.lower())
        value = int.from_bytes(tag[tag[-1] % 16 :][:4], "big") % 2**31
        result.append(str(value % 10 ** int(digits)).zfill(int(digits)))
    return "\n".join(result).encode()


def bitwarden(plain, salt, key, cost):
    def seal(data):
        iv = os.urandom(16)
        ciphertext = cbc(hmac.digest(key, b"enc\x01", "sha256"), iv, data)
        tag = hmac.digest(hmac.digest(key, b"mac\x01", "sha256"), iv + ciphertext, "sha256")
        return f"2.{b64(iv)}|{b64(ciphertext)}|{b64(tag)}"

    sealed = {"encKeyValidation_DO_NOT_EDIT": seal(str(uuid.uuid4()).encode()), "data": seal(plain)}
    return {"encrypted": True, "passwordProtected": True, "salt": salt, **cost, **sealed}


def bitwarden_pbkdf2(plain, password):
    salt = b64(os.urandom(16))
    key = hashlib.pbkdf2_hmac("sha256", password, salt.encode(), 5000)
    return bitwarden(plain, salt, key, {"kdfType": 0, "kdfIterations": 5000, "kdfMemory": None})


def bitwarden_argon2(plain, password):
    salt = b64(os.urandom(16))
    key = argon2id(password, hashlib.sha256(salt.encode()).digest(), 2, 16 * 1024, 3)
    return bitwarden(plain, salt, key, {"kdfType": 1, "kdfIterations": 2, "kdfMemory": 16, "kdfParallelism": 3})


def proton(plain, password):
    salt = os.urandom(16)
    content = gcm(argon2id(password, salt, 2, 19456, 1), plain, b"proton.authenticator.export.v1")
    return {"version": 1, "salt": b64(salt), "content": b64(content)}


def ente(plain, password):
    salt, state = os.urandom(16), nacl.bindings.crypto_secretstream_xchacha20poly1305_state()
    header = nacl.bindings.crypto_secretstream_xchacha20poly1305_init_push(state, argon2id(password, salt, 3, 64, 1))
    message = nacl.bindings.crypto_secretstream_xchacha20poly1305_push(state, plain, None, 3)
    cost = {"memLimit": 64 * 1024, "opsLimit": 3, "salt": b64(salt)}
    return {"version": 1, "kdfParams": cost, "encryptedData": b64(message), "encryptionNonce": b64(header)}


def stratum_legacy(plain, password):
    salt, iv = os.urandom(20), os.urandom(16)
    return b"AuthenticatorPro" + salt + iv + cbc(hashlib.pbkdf2_hmac("sha1", password, salt, 64000, 32), iv, plain)


def steam_desktop(plain, password):
    """The manifest on one line, and the .maFile on the next."""
    salt, iv = os.urandom(8), os.urandom(16)
    other = {"encryption_iv": b64(bytes(16)), "encryption_salt": b64(bytes(8)), "filename": "1.maFile", "steamid": 1}
    entry = {"encryption_iv": b64(iv), "encryption_salt": b64(salt), "filename": "2.maFile", "steamid": 2}
    sealed = cbc(hashlib.pbkdf2_hmac("sha1", password, salt, 50000, 32), iv, plain)
    return (json.dumps({"encrypted": True, "entries": [other, entry]}) + "\n" + b64(sealed)).encode()


def autheris_link(hexadecimal, _):
    data = zlib.compress(bytes.fromhex(hexadecimal.decode()))[2:-4]
    return b"autheris://import?v=2&data=" + base64.urlsafe_b64encode(data).rstrip(b"=")


def open_aegis(file, password):
    """Opens a vault as strictly as Aegis's docs/vault.md describes it, and gives its content."""

    def unseal(key, data, params):
        return AESGCM(key).decrypt(bytes.fromhex(params["nonce"]), data + bytes.fromhex(params["tag"]), None)

    vault = json.loads(file)
    (slot,) = vault["header"]["slots"]
    assert (vault["version"], slot["type"], slot["n"], slot["r"], slot["p"]) == (1, 1, 32768, 8, 1)
    key = hashlib.scrypt(password, salt=bytes.fromhex(slot["salt"]), n=32768, r=8, p=1, dklen=32, maxmem=2**26)
    master = unseal(key, bytes.fromhex(slot["key"]), slot["key_params"])
    content = json.loads(unseal(master, base64.b64decode(vault["db"], validate=True), vault["header"]["params"]))
    ids = [uuid.UUID(each["uuid"]) for each in [slot, *content["entries"], *content["groups"]]]
    assert len(set(ids)) == len(ids) and all(each.version == 4 for each in ids)
    return content


if __name__ == "__main__":
    output = globals()[sys.argv[1]](sys.stdin.buffer.read(), bytes.fromhex("".join(sys.argv[2:])))
    sys.stdout.buffer.write(output if isinstance(output, bytes) else json.dumps(output).encode())
