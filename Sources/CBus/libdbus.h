// The part of libdbus's stable ABI that is used. Its own headers are found only through pkg-config, whose flags would
// also link it.
#include <stdint.h>

// Room for a DBusMessageIter, which has 72 bytes at most.
typedef struct { void *room[32]; } cursor;

enum { method_return = 2, error_reply = 3, signal_message = 4 };

#define FUNCTIONS(each)                                                      \
    each(int, threads_init_default, void)                                    \
    each(void, connection_close, void *bus)                                  \
    each(int, connection_get_is_connected, void *bus)                        \
    each(int, connection_get_socket, void *bus, int *descriptor)             \
    each(void *, connection_open_private, const char *address, void *error)  \
    each(void *, connection_pop_message, void *bus)                          \
    each(int, connection_read_write, void *bus, int milliseconds)            \
    each(int, connection_send, void *bus, void *message, uint32_t *serial)   \
    each(void, connection_set_change_sigpipe, int changes)                   \
    each(void, connection_set_exit_on_disconnect, void *bus, int exits)      \
    each(void, connection_unref, void *bus)                                  \
    each(const char *, message_get_destination, void *message)               \
    each(const char *, message_get_interface, void *message)                 \
    each(const char *, message_get_member, void *message)                    \
    each(const char *, message_get_path, void *message)                      \
    each(uint32_t, message_get_reply_serial, void *message)                  \
    each(int, message_get_type, void *message)                               \
    each(int, message_iter_append_basic, cursor *at, int type, const void *) \
    each(int, message_iter_get_arg_type, cursor *at)                         \
    each(void, message_iter_get_basic, cursor *at, void *value)              \
    each(int, message_iter_init, void *message, cursor *at)                  \
    each(void, message_iter_init_append, void *message, cursor *at)          \
    each(int, message_iter_next, cursor *at)                                 \
    each(void, message_iter_recurse, cursor *at, cursor *inside)             \
    each(void *, message_new_method_call, const char *destination,           \
         const char *path, const char *interface, const char *member)        \
    each(void, message_set_auto_start, void *message, int starts)            \
    each(void, message_unref, void *message)
