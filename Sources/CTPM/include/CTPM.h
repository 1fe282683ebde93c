// A few TPM 2.0 commands through tpm2-tss, which is loaded on first use.
// Every secret, auth value, digest and number here has 32 bytes.
#ifndef COFFER_TPM_H
#define COFFER_TPM_H

#include <stdbool.h>
#include <stdint.h>

#pragma clang assume_nonnull begin

typedef struct coffer_tpm coffer_tpm;

typedef enum __attribute__((enum_extensibility(closed))) {
    coffer_tpm_done,
    coffer_tpm_unreachable,
    /// The index is not defined, or has another shape or auth value.
    coffer_tpm_not_ours,
    /// The index is ours, and was never written.
    coffer_tpm_unwritten,
    /// The index to be defined is in use.
    coffer_tpm_taken,
    coffer_tpm_full,
    coffer_tpm_owner_password,
    coffer_tpm_failed,
} coffer_tpm_outcome;

typedef struct {
    coffer_tpm_outcome outcome;
    /// The response code, as tpm2_rc_decode takes it.
    uint32_t code;
} coffer_tpm_result;

/// False if the libraries are missing. Nothing else may be called before it has returned true.
bool coffer_tpm_load(void);
/// Connects through one TCTI library and starts a salted session. Sets `tpm` only on success.
coffer_tpm_result coffer_tpm_open(const char *library, const char *options, coffer_tpm *_Nullable *_Nonnull tpm);
/// Flushes the session, and disconnects.
void coffer_tpm_close(coffer_tpm *tpm);

/// Defines and writes an index. If the write fails, the index is given up again.
coffer_tpm_result coffer_tpm_create(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, const uint8_t *secret);
coffer_tpm_result coffer_tpm_read(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, uint8_t *secret);
coffer_tpm_result coffer_tpm_write(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, const uint8_t *secret);
/// Undefines an index, if a read shows that `auth` is its auth value.
coffer_tpm_result coffer_tpm_remove(coffer_tpm *tpm, uint32_t index, const uint8_t *auth);
/// Signs with the owner hierarchy's P-256 primary for `unique`. `numbers` gets x, y, r and s, each big-endian.
coffer_tpm_result coffer_tpm_sign(
    coffer_tpm *tpm, const uint8_t *unique, const uint8_t *auth, const uint8_t *digest, uint8_t *numbers);

#pragma clang assume_nonnull end

#endif
