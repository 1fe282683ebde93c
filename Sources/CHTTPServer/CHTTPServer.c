#include "CHTTPServer.h"

#include <CLoader.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <strings.h>
#include <unistd.h>

#define FUNCTIONS(each)                                                                                    \
    each(start_daemon) each(stop_daemon) each(lookup_connection_value) each(create_response_from_callback) \
    each(add_response_header) each(queue_response) each(destroy_response) each(quiesce_daemon)             \
    each(get_connection_info) each(get_connection_values) each(create_response_from_fd_at_offset64)        \
    each(set_connection_option)

#define DECLARE(name) __typeof__(MHD_##name) *name;
static struct { FUNCTIONS(DECLARE) } mhd;
#define SYMBOL(name) {"MHD_" #name, &mhd.name},

bool coffer_http_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static coffer_library library = {"libmicrohttpd.so.12", RTLD_NOW | RTLD_LOCAL, symbols};
    return coffer_load(&library);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **link,
                          enum MHD_ConnectionNotificationCode code) {
    const coffer_http_handler *handler = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        const int socket = mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        const void *peer = mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
        *link = handler->open(handler->context, socket, peer);
    } else if (*link) {
        handler->close(*link);
        *link = NULL;
    }
}

// What this returns is the request's state in the calls that follow.
static void *on_target(void *context, const char *target, struct MHD_Connection *connection) {
    void *link = mhd.get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (link) ((const coffer_http_handler *)context)->begin(link, target ? target : "");
    return link;
}

static enum MHD_Result on_step(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                               const char *version, const char *part, size_t *size, void **link) {
    (void)version;
    const coffer_http_handler *handler = context;
    const size_t taken = *size;
    *size = 0;
    // The handler's time is not the client's silence. Turning the time-out on again starts it anew.
    const unsigned idle = mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_TIMEOUT)->connection_timeout;
    mhd.set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0u);
    const bool goes_on = *link && handler->step(*link, connection, method, path, part, taken);
    mhd.set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, idle);
    return goes_on ? MHD_YES : MHD_NO;
}

static void on_end(void *context, struct MHD_Connection *connection, void **link, enum MHD_RequestTerminationCode code) {
    (void)connection, (void)code;
    if (*link) ((const coffer_http_handler *)context)->end(*link);
    *link = NULL;
}

void *coffer_http_start(int socket, coffer_http_handler *handler, coffer_http_options given) {
    if (!coffer_http_load()) return NULL;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, handler},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_target, handler},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_end, handler},
        {MHD_OPTION_CONNECTION_LIMIT, given.connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, given.idle_seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, given.connection_memory, NULL},
        {given.certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, (void *)given.certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)given.key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL},
    };
    const unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    return mhd.start_daemon(flags | (given.certificate ? MHD_USE_TLS : 0), 0, NULL, NULL, on_step, handler,
                            MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

int coffer_http_quiesce(void *server) { return mhd.quiesce_daemon(server); }

void coffer_http_stop(void *server) { mhd.stop_daemon(server); }

struct search {
    const char *name, *value;
    long skipped;
};

static enum MHD_Result on_header(void *context, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    struct search *search = context;
    if (strcasecmp(name, search->name) != 0 || search->skipped-- > 0) return MHD_YES;
    search->value = value;
    return MHD_NO;
}

const char *coffer_http_header(void *connection, const char *name, long index) {
    struct search search = {name, NULL, index};
    mhd.get_connection_values(connection, MHD_HEADER_KIND, on_header, &search);
    return search.value;
}

const char *coffer_http_argument(void *connection, const char *name) {
    return mhd.lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static bool queue(void *connection, unsigned status, const char *const *headers, struct MHD_Response *response) {
    bool is_queued = true;
    for (; *headers; headers += 2) is_queued = is_queued && mhd.add_response_header(response, headers[0], headers[1]) == MHD_YES;
    is_queued = is_queued && mhd.queue_response(connection, status, response) == MHD_YES;
    mhd.destroy_response(response);
    return is_queued;
}

bool coffer_http_respond(void *connection, unsigned status, const char *const *headers, coffer_http_body body) {
    const size_t block = body.size == 0 ? 1 : body.size < body.block ? body.size : body.block;
    struct MHD_Response *response = mhd.create_response_from_callback(body.size, block, body.read, body.context, body.release);
    if (!response) body.release(body.context);
    return response && queue(connection, status, headers, response);
}

bool coffer_http_send_file(void *connection, unsigned status, const char *const *headers, int file, uint64_t offset,
                           uint64_t size) {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return false;
    struct MHD_Response *response = mhd.create_response_from_fd_at_offset64(size, copy, offset);
    if (!response) close(copy);
    return response && queue(connection, status, headers, response);
}

bool coffer_http_is_behind(int socket, long *taken) {
    struct tcp_info info = {0};
    socklen_t length = sizeof info;
    if (getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &length) != 0) return false;
    *taken = (long)info.tcpi_bytes_acked;
    return info.tcpi_unacked > 0 || info.tcpi_notsent_bytes > 0;
}
