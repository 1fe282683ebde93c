#define _GNU_SOURCE
#include "CKeyring.h"

#include <CLoader.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "libsecret.h"

#define SIZE 32

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)
#define SYMBOL(result, name, ...) {#name, &name},

static void discard(const char *domain, int level, const char *message, void *state) {}

static bool prepare(void) {
    const char *domains[] = {"libsecret", "GLib", "GLib-GIO", "GLib-GObject", NULL};
    for (const char **domain = domains; *domain; domain++) g_log_set_handler(*domain, every_log_level, discard, NULL);
    // GLib's first socket makes the whole process ignore SIGPIPE, though it sends without raising it.
    struct sigaction before;
    sigaction(SIGPIPE, NULL, &before);
    g_type_class_ref(g_socket_get_type());
    sigaction(SIGPIPE, &before, NULL);
    return true;
}

bool coffer_keyring_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static coffer_library library = {"libsecret-1.so.0", RTLD_NOW | RTLD_LOCAL, symbols, prepare};
    return coffer_load(&library);
}

// Shared by the caller and a thread, since not every wait inside the libraries can be cancelled.
typedef struct {
    coffer_keyring_action action;
    char *id;
    uint8_t secret[SIZE];
    void *cancel;
    coffer_keyring_outcome outcome;
    atomic_bool has_answered;
    atomic_int owners;
    sem_t finished;
} job;

static void release(job *self) {
    if (--self->owners > 0) return;
    g_object_unref(self->cancel);
    sem_destroy(&self->finished);
    free(self->id);
    explicit_bzero(self, sizeof *self);
    free(self);
}

// MARK: The item's value, which is hexadecimal since some services keep only text

static const char digits[16] = "0123456789abcdef";

static void *encode(const uint8_t *secret) {
    char text[2 * SIZE];
    for (int each = 0; each < 2 * SIZE; each++) text[each] = digits[secret[each / 2] >> (each % 2 ? 0 : 4) & 15];
    void *value = secret_value_new(text, sizeof text, "text/plain");
    explicit_bzero(text, sizeof text);
    return value;
}

static bool decode(void *value, uint8_t *secret) {
    size_t length = 0;
    const char *text = secret_value_get(value, &length);
    if (length != 2 * SIZE) return false;
    for (int each = 0; each < 2 * SIZE; each++) {
        const char *digit = memchr(digits, text[each], sizeof digits);
        if (!digit) return false;
        secret[each / 2] = (uint8_t)(secret[each / 2] << 4 | (digit - digits));
    }
    return true;
}

// MARK: On the thread

static coffer_keyring_outcome checked(void *error) {
    if (!error) return coffer_keyring_done;
    g_error_free(error);
    return coffer_keyring_failed;
}

static coffer_keyring_outcome unlock(job *self, void *service, list *objects) {
    const int count = secret_service_unlock_sync(service, objects, self->cancel, NULL, NULL);
    return count >= (int)g_list_length(objects) ? coffer_keyring_done : coffer_keyring_locked;
}

static coffer_keyring_outcome search(job *self, void *service, void *attributes, list **items) {
    void *error = NULL;
    *items = secret_service_search_sync(service, NULL, attributes, search_all, self->cancel, &error);
    return checked(error);
}

// Finds and unlocks the items in every collection, since the user may have chosen another default. A locked
// collection may hide its items, so finding none counts only with the default one unlocked.
static coffer_keyring_outcome find(job *self, void *service, void *attributes, list **items) {
    coffer_keyring_outcome outcome = search(self, service, attributes, items);
    if (outcome == coffer_keyring_done && !*items) {
        void *error = NULL;
        void *collection = secret_collection_for_alias_sync(service, "default", 0, self->cancel, &error);
        if (!collection) return checked(error);
        outcome = unlock(self, service, &(list){collection, NULL, NULL});
        g_object_unref(collection);
        if (outcome == coffer_keyring_done) outcome = search(self, service, attributes, items);
    }
    return outcome == coffer_keyring_done && *items ? unlock(self, service, *items) : outcome;
}

static coffer_keyring_outcome store(job *self, void *service, void *attributes, list *items) {
    void *value = encode(self->secret);
    bool is_stored =
        items || secret_service_store_sync(service, NULL, attributes, "default", "Coffer", value, self->cancel, NULL);
    for (; items; items = items->next) {
        if (!secret_item_set_secret_sync(items->data, value, self->cancel, NULL)) is_stored = false;
    }
    secret_value_unref(value);
    return is_stored ? coffer_keyring_done : coffer_keyring_failed;
}

static coffer_keyring_outcome fetch(job *self, list *items) {
    if (!items) return coffer_keyring_absent;
    if (!secret_item_load_secret_sync(items->data, self->cancel, NULL)) return coffer_keyring_failed;
    void *value = secret_item_get_secret(items->data);
    if (!value) return coffer_keyring_failed;
    const bool fits = decode(value, self->secret);
    secret_value_unref(value);
    return fits ? coffer_keyring_done : coffer_keyring_malformed;
}

static coffer_keyring_outcome remove_all(job *self, list *items) {
    for (; items; items = items->next) {
        if (!secret_item_delete_sync(items->data, self->cancel, NULL)) return coffer_keyring_failed;
    }
    return coffer_keyring_done;
}

static coffer_keyring_outcome act(job *self, void *service) {
    void *attributes = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(attributes, "coffer-id", self->id);
    list *items = NULL;
    coffer_keyring_outcome outcome = find(self, service, attributes, &items);
    if (outcome == coffer_keyring_done) {
        switch (self->action) {
        case coffer_keyring_store: outcome = store(self, service, attributes, items); break;
        case coffer_keyring_fetch: outcome = fetch(self, items); break;
        case coffer_keyring_remove: outcome = remove_all(self, items); break;
        }
    }
    g_list_free_full(items, g_object_unref);
    g_hash_table_unref(attributes);
    return outcome;
}

static coffer_keyring_outcome connect_and_act(job *self) {
    // libsecret shares this connection, which by default ends the process when the bus goes away.
    void *bus = g_bus_get_sync(session_bus, self->cancel, NULL);
    if (!bus) return coffer_keyring_no_bus;
    g_dbus_connection_set_exit_on_close(bus, false);
    coffer_keyring_outcome outcome = coffer_keyring_no_service;
    void *service = secret_service_open_sync(secret_service_get_type(), NULL, open_session, self->cancel, NULL);
    if (service) {
        self->has_answered = true;
        outcome = act(self, service);
        g_object_unref(service);
    }
    g_object_unref(bus);
    return outcome;
}

static void *run(void *state) {
    job *self = state;
    self->outcome = connect_and_act(self);
    sem_post(&self->finished);
    release(self);
    return NULL;
}

// MARK: For the caller

// The thread, and those that GLib starts from it, leave every signal to the program.
static bool start(job *self) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    const bool is_started = pthread_create(&thread, NULL, run, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_started) pthread_detach(thread);
    return is_started;
}

static bool finishes(job *self, int seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += seconds;
    while (sem_clockwait(&self->finished, CLOCK_MONOTONIC, &deadline)) {
        if (errno != EINTR) return false;
    }
    return true;
}

coffer_keyring_outcome coffer_keyring_perform(
    coffer_keyring_action action, const char *id, uint8_t *secret, int answer_seconds, int prompt_seconds) {
    if (!coffer_keyring_load()) return coffer_keyring_no_library;

    job *self = malloc(sizeof *self);
    if (!self) return coffer_keyring_failed;
    *self = (job){.action = action, .id = strdup(id), .cancel = g_cancellable_new(), .owners = 2};
    sem_init(&self->finished, 0, 0);
    if (action == coffer_keyring_store) memcpy(self->secret, secret, SIZE);

    coffer_keyring_outcome outcome = coffer_keyring_no_answer;
    if (!self->id || !start(self)) {
        self->owners--;
        outcome = coffer_keyring_failed;
    } else if (finishes(self, answer_seconds) || (self->has_answered && finishes(self, prompt_seconds))) {
        outcome = self->outcome;
        if (action == coffer_keyring_fetch && outcome == coffer_keyring_done) memcpy(secret, self->secret, SIZE);
    } else {
        g_cancellable_cancel(self->cancel);
    }
    release(self);
    return outcome;
}
