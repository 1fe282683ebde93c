#include "CHTTPServer.h"

#include <dlfcn.h>
#include <microhttpd.h>
#include <pthread.h>

#define FUNCTIONS(each)                                                                                    \
    each(start_daemon) each(stop_daemon) each(lookup_connection_value) each(create_response_from_callback) \
    each(add_response_header) each(queue_response) each(destroy_response)

#define DECLARE(name) __typeof__(MHD_##name) *name;
static struct { FUNCTIONS(DECLARE) } mhd;
static bool is_loaded;

static void load(void) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW | RTLD_LOCAL);
    if (!library) return;
#define FIND(name) if (!(mhd.name = dlsym(library, "MHD_" #name))) return;
    FUNCTIONS(FIND)
    is_loaded = true;
}

bool coffer_http_is_installed(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}

static enum MHD_Result on_step(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                               const char *version, const char *part, size_t *size, void **state) {
    (void)version;
    const coffer_http_handler *handler = context;
    const size_t taken = *size;
    *size = 0;
    return handler->step(handler->context, connection, method, path, part, taken, state) ? MHD_YES : MHD_NO;
}

static void on_end(void *context, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode code) {
    (void)connection, (void)code;
    if (*state) ((const coffer_http_handler *)context)->end(*state);
    *state = NULL;
}

void *coffer_http_start(int socket, coffer_http_handler *handler, const char *certificate, const char *key) {
    if (!coffer_http_is_installed()) return NULL;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_end, handler},
        {MHD_OPTION_CONNECTION_LIMIT, 64, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, 120, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 256 << 10, NULL},
        {certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, (void *)certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL},
    };
    const unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    return mhd.start_daemon(flags | (certificate ? MHD_USE_TLS : 0), 0, NULL, NULL, on_step, handler, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_END);
}

void coffer_http_stop(void *server) { mhd.stop_daemon(server); }

const char *coffer_http_header(void *connection, const char *name) {
    return mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

const char *coffer_http_argument(void *connection, const char *name) {
    return mhd.lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

bool coffer_http_respond(void *connection, unsigned status, const char *const *headers, coffer_http_body body) {
    const size_t block = body.size == 0 ? 1 : body.size < (1 << 20) ? body.size : 1 << 20;
    struct MHD_Response *response = mhd.create_response_from_callback(body.size, block, body.read, body.context, body.release);
    if (!response) {
        body.release(body.context);
        return false;
    }
    bool is_queued = true;
    for (; *headers; headers += 2) is_queued = is_queued && mhd.add_response_header(response, headers[0], headers[1]) == MHD_YES;
    is_queued = is_queued && mhd.queue_response(connection, status, response) == MHD_YES;
    mhd.destroy_response(response);
    return is_queued;
}
