"""Splits and combines with shamir-mnemonic, the reference for SLIP-39, for the tests.

Usage: shares.py combine < shares, one a line > the secret in hexadecimal
       shares.py split SEED EXTENDABLE PASSPHRASE GROUP_THRESHOLD K/N... < the secret in hexadecimal > shares
"""

import random
import sys

from shamir_mnemonic import shamir

if sys.argv[1] == "combine":
    print(shamir.combine_mnemonics(sys.stdin.read().splitlines()).hex())
else:
    seed, extendable, passphrase, group_threshold, *groups = sys.argv[2:]
    shamir.RANDOM_BYTES = random.Random(int(seed)).randbytes
    sizes = [tuple(map(int, group.split("/"))) for group in groups]
    secret = bytes.fromhex(sys.stdin.read())
    for shares in shamir.generate_mnemonics(
        int(group_threshold), sizes, secret, passphrase.encode(), extendable=extendable == "true"
    ):
        print("\n".join(shares))
