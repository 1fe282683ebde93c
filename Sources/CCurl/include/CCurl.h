// One HTTP exchange through libcurl, which is loaded on first use: linking it would add 8 ms to every command.
#ifndef COFFER_CURL_H
#define COFFER_CURL_H

#include <stdbool.h>
#include <stddef.h>

#pragma clang assume_nonnull begin

typedef struct coffer_curl coffer_curl;

typedef struct {
    const char *method;
    const char *url;
    /// Lines of "name: value", each ended by a line feed.
    const char *headers;
    /// A file of trusted certificates, or "" for the system's.
    const char *authorities;
    /// Hashes of the keys that the server may have, or "". With no `authorities` they take the place of any.
    const char *pin;
    /// The length of the request's body, or -1 if it has none.
    long body_size;
    long connect_seconds;
    long stall_seconds;
    void *context;
    /// Copies part of the request's body, and returns its length, or -1 to stop.
    long (*send)(void *context, void *buffer, size_t count, long offset);
    /// Takes part of the reply's body, and returns false to stop.
    bool (*receive)(void *context, long status, const void *bytes, size_t count);
    /// Takes a line of the reply's head.
    void (*header)(void *context, const void *bytes, size_t count);
    /// Asked about once a second, or more often.
    bool (*is_cancelled)(void *context);
} coffer_curl_request;

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_curl_done,
    /// A callback asked to stop.
    coffer_curl_stopped,
    coffer_curl_unknown_host,
    coffer_curl_refused,
    coffer_curl_no_route,
    coffer_curl_no_answer,
    coffer_curl_bad_certificate,
    coffer_curl_other_key,
    coffer_curl_bad_authorities,
    coffer_curl_no_tls,
    coffer_curl_not_http,
    coffer_curl_stalled,
    coffer_curl_cut,
    coffer_curl_failed,
} coffer_curl_outcome;

typedef struct {
    coffer_curl_outcome outcome;
    /// The reply's status, or 0 if there was none.
    long status;
    /// Whether any of the request went out.
    bool was_sent;
    /// libcurl's fixed words for the outcome, with nothing of the server's in them.
    const char *reason;
} coffer_curl_result;

/// A handle that keeps its connection between exchanges, for one thread at a time. Null if libcurl cannot be loaded.
coffer_curl *_Nullable coffer_curl_open(void);
void coffer_curl_close(coffer_curl *handle);
/// Speaks only HTTP and HTTPS, to the URL's own host: no redirect, proxy or .netrc is followed.
coffer_curl_result coffer_curl_perform(coffer_curl *handle, coffer_curl_request request);

#pragma clang assume_nonnull end

// Whether the library is installed. The functions above load it themselves.
bool coffer_curl_load(void);

#endif
