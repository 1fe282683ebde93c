// One authentication through libpam, which is loaded on first use.
#ifndef COFFER_PAM_H
#define COFFER_PAM_H

#include <stdbool.h>

#pragma clang assume_nonnull begin

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_pam_secret,
    coffer_pam_visible,
    coffer_pam_notice,
} coffer_pam_style;

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_pam_passed,
    coffer_pam_no_library,
    coffer_pam_refused,
    /// What the service asks, such as a fingerprint reader, is not there.
    coffer_pam_unavailable,
    coffer_pam_broken,
} coffer_pam_outcome;

typedef struct {
    const char *service;
    /// The folder of the service's file, or "" for the system's.
    const char *folder;
    const char *user;
    bool checks_account;
    void *context;
    /// Returns an answer from malloc, or null to give up. For a notice it returns null.
    char *_Nullable (*_Nonnull converse)(void *context, coffer_pam_style style, const char *text);
} coffer_pam_request;

coffer_pam_outcome coffer_pam_authenticate(coffer_pam_request request);

#pragma clang assume_nonnull end

// Whether the library is installed. The functions above load it themselves.
bool coffer_pam_load(void);

#endif
