#include "CBus.h"

#include <CLoader.h>
#include <stddef.h>

#include "libdbus.h"

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct { FUNCTIONS(DECLARE) } dbus;
#define SYMBOL(result, name, ...) {"dbus_" #name, &dbus.name},

static bool prepare(void) {
    dbus.connection_set_change_sigpipe(false);
    return dbus.threads_init_default();
}

bool coffer_bus_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static coffer_library library = {"libdbus-1.so.3", RTLD_NOW | RTLD_LOCAL, symbols, prepare};
    return coffer_load(&library);
}

coffer_bus *coffer_bus_open(const char *address) {
    coffer_bus *bus = coffer_bus_load() ? dbus.connection_open_private(address, NULL) : NULL;
    if (bus) dbus.connection_set_exit_on_disconnect(bus, false);
    return bus;
}

void coffer_bus_close(coffer_bus *bus) {
    dbus.connection_close(bus);
    dbus.connection_unref(bus);
}

int coffer_bus_descriptor(coffer_bus *bus) {
    int descriptor;
    return dbus.connection_get_is_connected(bus) && dbus.connection_get_socket(bus, &descriptor) ? descriptor : -1;
}

uint32_t coffer_bus_call(
    coffer_bus *bus, const char *destination, const char *path, const char *interface, const char *member,
    const char *first, const char *second) {
    void *message = dbus.message_new_method_call(destination, path, interface, member);
    if (!message) return 0;
    dbus.message_set_auto_start(message, false);
    cursor end;
    dbus.message_iter_init_append(message, &end);
    uint32_t serial = 0;
    const bool is_queued = (!first || dbus.message_iter_append_basic(&end, 's', &first)) &&
                           (!second || dbus.message_iter_append_basic(&end, 's', &second)) &&
                           dbus.connection_send(bus, message, &serial);
    dbus.message_unref(message);
    return is_queued ? serial : 0;
}

// libdbus has validated the message, which bounds its depth.
static void flatten(cursor *at, const coffer_bus_receiver *receiver) {
    for (int type; (type = dbus.message_iter_get_arg_type(at)); dbus.message_iter_next(at)) {
        if (type == 's' || type == 'o') {
            const char *text;
            dbus.message_iter_get_basic(at, &text);
            receiver->value(receiver->context, coffer_bus_text, text, 0);
        } else if (type == 'b' || type == 'u') {
            uint32_t number;
            dbus.message_iter_get_basic(at, &number);
            receiver->value(receiver->context, type == 'b' ? coffer_bus_flag : coffer_bus_number, "", number);
        } else if (type == 'a' || type == 'e' || type == 'r' || type == 'v') {
            cursor inside;
            dbus.message_iter_recurse(at, &inside);
            flatten(&inside, receiver);
        } else {
            receiver->value(receiver->context, coffer_bus_other, "", 0);
        }
    }
}

static void deliver(void *message, const coffer_bus_receiver *receiver) {
    const int type = dbus.message_get_type(message);
    if (type == method_return || type == error_reply) {
        receiver->reply(receiver->context, dbus.message_get_reply_serial(message));
    } else if (type == signal_message && !dbus.message_get_destination(message)) {
        // A signal with a destination gets past the match rules, which are what checks its sender.
        const char *path = dbus.message_get_path(message), *interface = dbus.message_get_interface(message),
                   *member = dbus.message_get_member(message);
        if (!path || !interface || !member) return;
        receiver->signal(receiver->context, path, interface, member);
    } else {
        return;
    }
    cursor start;
    if (dbus.message_iter_init(message, &start)) flatten(&start, receiver);
}

void coffer_bus_exchange(coffer_bus *bus, coffer_bus_receiver receiver) {
    // A turn is one step, and the last of the handshake and the first queued call follow with nothing to read between.
    for (int turn = 0; turn < 4; turn++) dbus.connection_read_write(bus, 0);
    for (void *message; (message = dbus.connection_pop_message(bus)); dbus.message_unref(message)) {
        deliver(message, &receiver);
    }
}
