// The part of libsecret's and GLib's stable ABI that is used. Their own headers are found only through pkg-config,
// whose flags would also link them.
#include <stddef.h>
#include <sys/types.h>

typedef struct list { void *data; struct list *next, *previous; } list;

enum { session_bus = 2, open_session = 1 << 1, search_all = 1 << 1, every_log_level = -1 };

#define FUNCTIONS(each)                                                                                              \
    each(void *, g_bus_get_sync, int type, void *cancel, void **error)                                               \
    each(void, g_cancellable_cancel, void *cancel)                                                                   \
    each(void *, g_cancellable_new, void)                                                                            \
    each(void, g_dbus_connection_set_exit_on_close, void *connection, int exits)                                     \
    each(void, g_error_free, void *error)                                                                            \
    each(int, g_hash_table_insert, void *table, const void *key, const void *value)                                  \
    each(void *, g_hash_table_new, unsigned (*hash)(const void *), int (*equal)(const void *, const void *))         \
    each(void, g_hash_table_unref, void *table)                                                                      \
    each(void, g_list_free_full, list *objects, void (*release)(void *))                                             \
    each(unsigned, g_list_length, list *objects)                                                                     \
    each(unsigned, g_log_set_handler, const char *domain, int levels,                                                \
         void (*handle)(const char *, int, const char *, void *), void *state)                                       \
    each(void, g_object_unref, void *object)                                                                         \
    each(size_t, g_socket_get_type, void)                                                                            \
    each(int, g_str_equal, const void *left, const void *right)                                                      \
    each(unsigned, g_str_hash, const void *text)                                                                     \
    each(void *, g_type_class_ref, size_t type)                                                                      \
    each(void *, secret_collection_for_alias_sync, void *service, const char *alias, int flags, void *cancel,        \
         void **error)                                                                                               \
    each(int, secret_item_delete_sync, void *item, void *cancel, void **error)                                       \
    each(void *, secret_item_get_secret, void *item)                                                                 \
    each(int, secret_item_load_secret_sync, void *item, void *cancel, void **error)                                  \
    each(int, secret_item_set_secret_sync, void *item, void *value, void *cancel, void **error)                      \
    each(size_t, secret_service_get_type, void)                                                                      \
    each(void *, secret_service_open_sync, size_t type, const char *name, int flags, void *cancel, void **error)     \
    each(list *, secret_service_search_sync, void *service, const void *schema, void *attributes, int flags,         \
         void *cancel, void **error)                                                                                 \
    each(int, secret_service_store_sync, void *service, const void *schema, void *attributes,                        \
         const char *collection, const char *label, void *value, void *cancel, void **error)                         \
    each(int, secret_service_unlock_sync, void *service, list *objects, void *cancel, list **unlocked, void **error) \
    each(const char *, secret_value_get, void *value, size_t *length)                                                \
    each(void *, secret_value_new, const char *secret, ssize_t length, const char *content_type)                     \
    each(void, secret_value_unref, void *value)
