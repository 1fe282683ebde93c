#include "CCurl.h"

#include <curl/curl.h>
#include <CLoader.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(each)                                                                                \
    each(global_init) each(easy_init) each(easy_cleanup) each(easy_reset) each(easy_setopt)            \
    each(easy_perform) each(easy_getinfo) each(easy_strerror) each(slist_append) each(slist_free_all)

#define DECLARE(name) __typeof__(curl_##name) *name;
static struct { FUNCTIONS(DECLARE) } curl;
#define SYMBOL(name) {"curl_" #name, &curl.name},

static bool prepare(void) { return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK; }

bool coffer_curl_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static coffer_library library = {"libcurl.so.4", RTLD_NOW | RTLD_LOCAL, symbols, prepare};
    return coffer_load(&library);
}

coffer_curl *coffer_curl_open(void) { return coffer_curl_load() ? (coffer_curl *)curl.easy_init() : NULL; }

void coffer_curl_close(coffer_curl *handle) { curl.easy_cleanup((CURL *)handle); }

typedef struct {
    CURL *handle;
    coffer_curl_request request;
    long offset;
} exchange;

static long number(CURL *handle, CURLINFO name) {
    long value = 0;
    curl.easy_getinfo(handle, name, &value);
    return value;
}

static size_t on_send(char *buffer, size_t size, size_t count, void *state) {
    exchange *self = state;
    const long sent = self->request.send(self->request.context, buffer, size * count, self->offset);
    if (sent < 0) return CURL_READFUNC_ABORT;
    self->offset += sent;
    return (size_t)sent;
}

// libcurl starts a body again when a kept connection turns out to have been closed.
static int on_seek(void *state, curl_off_t offset, int origin) {
    if (origin != SEEK_SET) return CURL_SEEKFUNC_CANTSEEK;
    ((exchange *)state)->offset = offset;
    return CURL_SEEKFUNC_OK;
}

static size_t on_receive(char *bytes, size_t size, size_t count, void *state) {
    exchange *self = state;
    const long status = number(self->handle, CURLINFO_RESPONSE_CODE);
    return self->request.receive(self->request.context, status, bytes, size * count) ? size * count : 0;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *state) {
    exchange *self = state;
    self->request.header(self->request.context, bytes, size * count);
    return size * count;
}

static int on_progress(void *state, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
    exchange *self = state;
    return self->request.is_cancelled(self->request.context);
}

static CURLcode list_headers(const char *text, struct curl_slist **list) {
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        char *line = strndup(text, (size_t)(end - text));
        struct curl_slist *longer = line ? curl.slist_append(*list, line) : NULL;
        free(line);
        if (!longer) return CURLE_OUT_OF_MEMORY;
        *list = longer;
    }
    return CURLE_OK;
}

// An option that is not taken fails the exchange, since some of them are promises.
static CURLcode configure(exchange *self, struct curl_slist *headers) {
    const coffer_curl_request *request = &self->request;
    CURLcode code;
#define SET(option, value) if ((code = curl.easy_setopt(self->handle, CURLOPT_##option, value))) return code
#if LIBCURL_VERSION_NUM >= 0x075500
    SET(PROTOCOLS_STR, "http,https");
#else
    SET(PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    SET(PROXY, "");  // Overrides the environment's.
    SET(NETRC, (long)CURL_NETRC_IGNORED);
    SET(FOLLOWLOCATION, 0L);
    SET(SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (*request->authorities) {
        SET(CAINFO, request->authorities);
    }
    if (*request->pin) {
        SET(PINNEDPUBLICKEY, request->pin);
        SET(SSL_VERIFYPEER, *request->authorities ? 1L : 0L);
        SET(SSL_VERIFYHOST, *request->authorities ? 2L : 0L);
    }
    SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    SET(NOSIGNAL, 1L);
    SET(CONNECTTIMEOUT, request->connect_seconds);
    SET(LOW_SPEED_LIMIT, 32L);
    SET(LOW_SPEED_TIME, request->stall_seconds);
    SET(BUFFERSIZE, 256L << 10);
    SET(UPLOAD_BUFFERSIZE, 256L << 10);

    SET(URL, request->url);
    SET(PATH_AS_IS, 1L);
    SET(CUSTOMREQUEST, request->method);
    SET(HTTPHEADER, headers);
    if (request->body_size >= 0) {
        SET(UPLOAD, 1L);
        SET(INFILESIZE_LARGE, (curl_off_t)request->body_size);
    }

    SET(READFUNCTION, on_send);
    SET(READDATA, self);
    SET(SEEKFUNCTION, on_seek);
    SET(SEEKDATA, self);
    SET(WRITEFUNCTION, on_receive);
    SET(WRITEDATA, self);
    SET(HEADERFUNCTION, on_header);
    SET(HEADERDATA, self);
    SET(XFERINFOFUNCTION, on_progress);
    SET(XFERINFODATA, self);
    SET(NOPROGRESS, 0L);
    return CURLE_OK;
}

static coffer_curl_outcome classify(CURL *handle, CURLcode code) {
    switch (code) {
    case CURLE_OK: return coffer_curl_done;
    case CURLE_ABORTED_BY_CALLBACK:
    case CURLE_WRITE_ERROR: return coffer_curl_stopped;
    case CURLE_COULDNT_RESOLVE_HOST: return coffer_curl_unknown_host;
    case CURLE_COULDNT_CONNECT:
        return number(handle, CURLINFO_OS_ERRNO) == ECONNREFUSED ? coffer_curl_refused : coffer_curl_no_route;
    case CURLE_OPERATION_TIMEDOUT:
        return number(handle, CURLINFO_REQUEST_SIZE) > 0 ? coffer_curl_stalled : coffer_curl_no_answer;
    case CURLE_PEER_FAILED_VERIFICATION: return coffer_curl_bad_certificate;
    case CURLE_SSL_PINNEDPUBKEYNOTMATCH: return coffer_curl_other_key;
    case CURLE_SSL_CACERT_BADFILE: return coffer_curl_bad_authorities;
    case CURLE_SSL_CONNECT_ERROR: return coffer_curl_no_tls;
    case CURLE_UNSUPPORTED_PROTOCOL:  // What libcurl calls a reply with no status line.
    case CURLE_WEIRD_SERVER_REPLY: return coffer_curl_not_http;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR: return coffer_curl_cut;
    default: return coffer_curl_failed;
    }
}

coffer_curl_result coffer_curl_perform(coffer_curl *handle, coffer_curl_request request) {
    exchange self = {(CURL *)handle, request, 0};
    struct curl_slist *headers = NULL;
    CURLcode code = list_headers(request.headers, &headers);
    if (!code) code = configure(&self, headers);
    if (!code) code = curl.easy_perform(self.handle);
    const coffer_curl_result result = {
        classify(self.handle, code), number(self.handle, CURLINFO_RESPONSE_CODE),
        number(self.handle, CURLINFO_REQUEST_SIZE) > 0, curl.easy_strerror(code)};
    curl.easy_reset(self.handle);  // Forgets every pointer above, and keeps the connection.
    curl.slist_free_all(headers);
    return result;
}
