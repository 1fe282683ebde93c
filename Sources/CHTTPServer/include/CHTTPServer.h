// libmicrohttpd, loaded on first use so that other commands start without it and its TLS library.
#ifndef COFFER_HTTP_SERVER_H
#define COFFER_HTTP_SERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Each connection has a thread of its own, so `begin`, `step` and `end` may block.
typedef struct {
    void *context;
    /// Gives the connection's link, which the others get. `peer` is a sockaddr. The socket stays open until `close`.
    void *(*open)(void *context, int socket, const void *peer);
    /// Called with a request's target, as it was sent.
    void (*begin)(void *link, const char *target);
    /// Called with the head, then with each part of the body, and then with no part. False drops the connection.
    bool (*step)(void *link, void *connection, const char *method, const char *path, const char *part, size_t size);
    void (*end)(void *link);
    void (*close)(void *link);
} coffer_http_handler;

typedef struct {
    long connections, idle_seconds, connection_memory;
    /// In PEM, or null for no TLS.
    const char *certificate, *key;
} coffer_http_options;

typedef struct {
    void *context;
    uint64_t size;
    /// The most that is read at once.
    size_t block;
    /// Fills part of the buffer and returns how much, or a negative number to drop the connection.
    long (*read)(void *context, uint64_t offset, char *buffer, size_t room);
    void (*release)(void *context);
} coffer_http_body;

bool coffer_http_load(void);
/// Takes over a listening socket. The handler, the certificate and the key must outlive the server.
void *coffer_http_start(int socket, coffer_http_handler *handler, coffer_http_options options);
/// Takes no more connections, and gives the listening socket back. It must stay open until the server has stopped.
int coffer_http_quiesce(void *server);
/// Returns when every connection has ended.
void coffer_http_stop(void *server);
/// The value of the header of that name that comes after `index` others, or null.
const char *coffer_http_header(void *connection, const char *name, long index);
const char *coffer_http_argument(void *connection, const char *name);
/// `headers` is names and values in turn, and ends with null. The body is released whatever happens.
bool coffer_http_respond(void *connection, unsigned status, const char *const *headers, coffer_http_body body);
/// The same, with part of a file for a body. The caller keeps its descriptor.
bool coffer_http_send_file(void *connection, unsigned status, const char *const *headers, int file, uint64_t offset,
                           uint64_t size);
/// Whether a TCP socket holds bytes that its peer has not acknowledged. Also stores how many it has, if that is known.
bool coffer_http_is_behind(int socket, long *taken);

#endif
