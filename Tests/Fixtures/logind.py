"""Stands in for systemd-logind on a test's bus, for one signal.

Usage: logind.py ADDRESS sleep true|false
       logind.py ADDRESS lock [USER-ID]
       logind.py ADDRESS hint true|false [USER-ID]

With a user's id, it stays to answer one question about whose session it is.
"""

import sys

from jeepney import DBusAddress, MessageType, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

NAME = "org.freedesktop.login1"
ROOT = "/org/freedesktop/login1"
SESSION = f"{ROOT}/session/_32"

address, event, *rest = sys.argv[1:]
if event == "sleep":
    emitter = DBusAddress(ROOT, interface=f"{NAME}.Manager")
    signal = new_signal(emitter, "PrepareForSleep", "b", (rest.pop(0) == "true",))
elif event == "lock":
    signal = new_signal(DBusAddress(SESSION, interface=f"{NAME}.Session"), "Lock")
else:
    emitter = DBusAddress(SESSION, interface="org.freedesktop.DBus.Properties")
    changed = {"IdleHint": ("b", True), "LockedHint": ("b", rest.pop(0) == "true")}
    signal = new_signal(emitter, "PropertiesChanged", "sa{sv}as", (f"{NAME}.Session", changed, []))

with open_dbus_connection(address) as bus:
    bus.send_and_get_reply(message_bus.RequestName(NAME))
    bus.send(signal)
    while rest:
        call = bus.receive(timeout=60)
        if call.header.message_type == MessageType.method_call and call.body == (f"{NAME}.Session", "User"):
            user = int(rest.pop())
            bus.send(new_method_return(call, "v", (("(uo)", (user, f"{ROOT}/user/_{user}")),)))
    # The reply shows that the bus has passed everything on.
    bus.send_and_get_reply(message_bus.ReleaseName(NAME))
