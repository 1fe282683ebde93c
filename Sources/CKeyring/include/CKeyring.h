// One 32-byte secret in the Secret Service, through libsecret, which is loaded on first use.
#ifndef COFFER_KEYRING_H
#define COFFER_KEYRING_H

#include <stdbool.h>
#include <stdint.h>

#pragma clang assume_nonnull begin

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_keyring_store,
    coffer_keyring_fetch,
    coffer_keyring_remove,
} coffer_keyring_action;

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_keyring_done,
    coffer_keyring_no_library,
    coffer_keyring_no_bus,
    coffer_keyring_no_service,
    coffer_keyring_no_answer,
    /// The keyring stayed locked, or none was made.
    coffer_keyring_locked,
    coffer_keyring_absent,
    /// The item holds something that is no secret of ours.
    coffer_keyring_malformed,
    coffer_keyring_failed,
} coffer_keyring_outcome;

/// Reads `secret` to store it, and fills it to fetch it. The service has `answer_seconds` to show that it is there,
/// and then `prompt_seconds` more, in which it may ask the user for its password.
///
/// GLib finds the session bus by itself, and starts one if there is none, so the caller has to rule that out.
coffer_keyring_outcome coffer_keyring_perform(
    coffer_keyring_action action, const char *id, uint8_t *secret, int answer_seconds, int prompt_seconds);

#pragma clang assume_nonnull end

// Whether the library is installed. The functions above load it themselves.
bool coffer_keyring_load(void);

#endif
