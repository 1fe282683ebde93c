#!/bin/sh
# Stands in for coffer-worker. A test links to this file from a folder of its own, which holds behaviour.sh.
# Tests do not write a program and then run it, since that fails while another thread is starting a process.
cd "$(dirname "$0")" || exit 1
echo $$ >>started

# Waits for a request, and fails when there will be no more.
request() { [ "$(dd bs=8192 count=1 <&3 2>/dev/null | wc -c)" -gt 0 ]; }
# Sends the named file.
reply() { cat "$1" >&3; }

# shellcheck source=/dev/null
. ./behaviour.sh
