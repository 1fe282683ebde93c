// A D-Bus connection that never waits for its peer, through libdbus, which is loaded on first use.
#ifndef COFFER_BUS_H
#define COFFER_BUS_H

#include <stdbool.h>
#include <stdint.h>

#pragma clang assume_nonnull begin

typedef struct coffer_bus coffer_bus;

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_bus_text,
    coffer_bus_flag,
    coffer_bus_number,
    coffer_bus_other,
} coffer_bus_type;

/// Takes messages. Strings last until the callback returns.
typedef struct {
    void *context;
    /// Begins a signal that was sent to all.
    void (*signal)(void *context, const char *path, const char *interface, const char *member);
    /// Begins the reply to a call, which may be an error.
    void (*reply)(void *context, uint32_t serial);
    /// Takes the next argument of the message that was begun last, with containers flattened.
    void (*value)(void *context, coffer_bus_type type, const char *text, uint32_t number);
} coffer_bus_receiver;

/// A connection for one thread at a time. Null if libdbus is missing or nothing listens at the address.
coffer_bus *_Nullable coffer_bus_open(const char *address);
void coffer_bus_close(coffer_bus *bus);
/// The socket, or -1 once the bus has gone away.
int coffer_bus_descriptor(coffer_bus *bus);
/// Queues a call with up to two string arguments, and returns its serial, or 0. It starts no service.
uint32_t coffer_bus_call(
    coffer_bus *bus, const char *destination, const char *path, const char *interface, const char *member,
    const char *_Nullable first, const char *_Nullable second);
/// Sends and reads a bounded amount. No whole message stays buffered, so the socket shows whether there is more.
void coffer_bus_exchange(coffer_bus *bus, coffer_bus_receiver receiver);

#pragma clang assume_nonnull end

// Whether the library is installed. The functions above load it themselves.
bool coffer_bus_load(void);

#endif
