// libmicrohttpd, loaded on first use so that other commands start without it and its TLS library.
#ifndef COFFER_HTTP_SERVER_H
#define COFFER_HTTP_SERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Each connection has a thread of its own, so these may block.
typedef struct {
    void *context;
    /// Called with the head, then with each part of the body, and then with no part. `state` starts as null.
    /// False drops the connection.
    bool (*step)(void *context, void *connection, const char *method, const char *path, const char *part, size_t size,
                 void **state);
    void (*end)(void *state);
} coffer_http_handler;

typedef struct {
    void *context;
    uint64_t size;
    /// Fills part of the buffer and returns how much, or a negative number to drop the connection.
    long (*read)(void *context, uint64_t offset, char *buffer, size_t room);
    void (*release)(void *context);
} coffer_http_body;

bool coffer_http_is_installed(void);
/// Takes over a listening socket. The handler, and the PEM certificate and key of TLS if not null, must outlive it.
void *coffer_http_start(int socket, coffer_http_handler *handler, const char *certificate, const char *key);
/// Returns when every connection has ended.
void coffer_http_stop(void *server);
const char *coffer_http_header(void *connection, const char *name);
const char *coffer_http_argument(void *connection, const char *name);
/// `headers` is names and values in turn, and ends with null. The body is released whatever happens.
bool coffer_http_respond(void *connection, unsigned status, const char *const *headers, coffer_http_body body);

#endif
