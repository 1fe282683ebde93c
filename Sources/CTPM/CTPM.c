#include "CTPM.h"

#include <CLoader.h>
#include <stdlib.h>
#include <string.h>
#include <tss2/tss2_esys.h>
#include <tss2/tss2_tctildr.h>

#define SIZE 32
#define NONE ESYS_TR_NONE
#define INDEX_ATTRIBUTES (TPMA_NV_AUTHREAD | TPMA_NV_AUTHWRITE | TPMA_NV_NO_DA | TPMA_NV_WRITEALL)
#define KEY_ATTRIBUTES                                                                                 \
    (TPMA_OBJECT_FIXEDTPM | TPMA_OBJECT_FIXEDPARENT | TPMA_OBJECT_SENSITIVEDATAORIGIN |                \
     TPMA_OBJECT_USERWITHAUTH | TPMA_OBJECT_NODA)

#define FUNCTIONS(each)                                                                                \
    each(Initialize) each(Finalize) each(Free) each(CreatePrimary) each(StartAuthSession)              \
    each(FlushContext) each(TRSess_SetAttributes) each(TR_SetAuth) each(TR_FromTPMPublic)              \
    each(NV_DefineSpace) each(NV_UndefineSpace) each(NV_ReadPublic) each(NV_Read) each(NV_Write) each(Sign)

#define DECLARE(name) __typeof__(Esys_##name) *name;
static struct { FUNCTIONS(DECLARE) } esys;
static __typeof__(Tss2_TctiLdr_Initialize_Ex) *connect_tcti;
static __typeof__(Tss2_TctiLdr_Finalize) *disconnect_tcti;
#define SYMBOL(name) {"Esys_" #name, &esys.name},

extern char **environ;

// The libraries take their log level only from the environment, where the first match wins. By default they print
// errors, and at the highest level, secrets. setenv could free the list under another thread, so it is copied.
static bool silence(void) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **copy = calloc(count + 2, sizeof *copy), **next = copy;
    if (!copy) return false;
    *next++ = "TSS2_LOG=all+none";
    for (size_t each = 0; each < count; each++) {
        if (strncmp(environ[each], "TSS2_LOG=", strlen("TSS2_LOG="))) *next++ = environ[each];
    }
    __atomic_store_n(&environ, copy, __ATOMIC_RELEASE);
    return true;
}

bool coffer_tpm_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static const coffer_symbol tcti_symbols[] = {
        {"Tss2_TctiLdr_Initialize_Ex", &connect_tcti}, {"Tss2_TctiLdr_Finalize", &disconnect_tcti}, {NULL}};
    static coffer_library library = {"libtss2-esys.so.0", RTLD_NOW | RTLD_LOCAL, symbols};
    static coffer_library tcti = {"libtss2-tctildr.so.0", RTLD_NOW | RTLD_LOCAL, tcti_symbols, silence};
    return coffer_load(&library) && coffer_load(&tcti);
}

struct coffer_tpm {
    TSS2_TCTI_CONTEXT *tcti;
    ESYS_CONTEXT *context;
    ESYS_TR session;
};

// MARK: Outcomes

// The TPM's own code, also where a resource manager answers for it, less the number of the argument at fault.
static TSS2_RC plain(TSS2_RC code) {
    if ((code & TSS2_RC_LAYER_MASK) == TSS2_RESMGR_TPM_RC_LAYER) code &= ~TSS2_RC_LAYER_MASK;
    const bool is_numbered = !(code & TSS2_RC_LAYER_MASK) && (code & TPM2_RC_FMT1);
    return is_numbered ? code & ~(TPM2_RC_N_MASK | TPM2_RC_P) : code;
}

static coffer_tpm_result result(TSS2_RC code) {
    if ((code & TSS2_RC_LAYER_MASK) == TSS2_TCTI_RC_LAYER) return (coffer_tpm_result){coffer_tpm_unreachable, code};
    switch (plain(code)) {
    case TSS2_RC_SUCCESS: return (coffer_tpm_result){coffer_tpm_done, code};
    case TPM2_RC_NV_UNINITIALIZED: return (coffer_tpm_result){coffer_tpm_unwritten, code};
    case TPM2_RC_NV_DEFINED: return (coffer_tpm_result){coffer_tpm_taken, code};
    case TPM2_RC_NV_SPACE: return (coffer_tpm_result){coffer_tpm_full, code};
    default: return (coffer_tpm_result){coffer_tpm_failed, code};
    }
}

// A wrong auth value means one thing for an index and another for the owner.
static coffer_tpm_result authorised(TSS2_RC code, coffer_tpm_outcome if_wrong) {
    return plain(code) == TPM2_RC_BAD_AUTH ? (coffer_tpm_result){if_wrong, code} : result(code);
}

// MARK: The session

static TSS2_RC create_primary(
    coffer_tpm *tpm, ESYS_TR hierarchy, ESYS_TR session, const TPM2B_SENSITIVE_CREATE *sensitive,
    const TPM2B_PUBLIC *template, ESYS_TR *key, TPM2B_PUBLIC **public) {
    return esys.CreatePrimary(
        tpm->context, hierarchy, session, NONE, NONE, sensitive, template, &(TPM2B_DATA){0}, &(TPML_PCR_SELECTION){0},
        key, public, NULL, NULL, NULL);
}

// The salt goes to a key of the null hierarchy, which needs no password and is flushed at once.
static TSS2_RC start_session(coffer_tpm *tpm) {
    const TPM2B_PUBLIC template = {.publicArea = {
        .type = TPM2_ALG_ECC,
        .nameAlg = TPM2_ALG_SHA256,
        .objectAttributes = KEY_ATTRIBUTES | TPMA_OBJECT_RESTRICTED | TPMA_OBJECT_DECRYPT,
        .parameters.eccDetail = {
            .symmetric = {.algorithm = TPM2_ALG_AES, .keyBits.aes = 128, .mode.aes = TPM2_ALG_CFB},
            .scheme.scheme = TPM2_ALG_NULL,
            .curveID = TPM2_ECC_NIST_P256,
            .kdf.scheme = TPM2_ALG_NULL,
        },
    }};
    const TPMT_SYM_DEF cipher = {.algorithm = TPM2_ALG_AES, .keyBits.aes = 128, .mode.aes = TPM2_ALG_CFB};
    ESYS_TR key, session;
    TSS2_RC code =
        create_primary(tpm, ESYS_TR_RH_NULL, ESYS_TR_PASSWORD, &(TPM2B_SENSITIVE_CREATE){0}, &template, &key, NULL);
    if (code) return code;
    code = esys.StartAuthSession(
        tpm->context, key, NONE, NONE, NONE, NONE, NULL, TPM2_SE_HMAC, &cipher, TPM2_ALG_SHA256, &session);
    if (!code) tpm->session = session;
    esys.FlushContext(tpm->context, key);
    return code;
}

// Chooses what the next command hides: DECRYPT for its first parameter, ENCRYPT for the first of its response.
static TSS2_RC hide(coffer_tpm *tpm, TPMA_SESSION what) {
    return esys.TRSess_SetAttributes(tpm->context, tpm->session, TPMA_SESSION_CONTINUESESSION | what, 0xff);
}

coffer_tpm_result coffer_tpm_open(const char *library, const char *options, coffer_tpm **opened) {
    coffer_tpm *tpm = calloc(1, sizeof *tpm);
    if (!tpm) return result(TSS2_ESYS_RC_MEMORY);
    tpm->session = NONE;
    TSS2_RC code = connect_tcti(library, *options ? options : NULL, &tpm->tcti);
    if (code) {
        free(tpm);
        return (coffer_tpm_result){coffer_tpm_unreachable, code};
    }
    code = esys.Initialize(&tpm->context, tpm->tcti, NULL);
    if (!code) code = start_session(tpm);
    if (code) coffer_tpm_close(tpm);
    else *opened = tpm;
    return result(code);
}

void coffer_tpm_close(coffer_tpm *tpm) {
    if (tpm->session != NONE) esys.FlushContext(tpm->context, tpm->session);
    if (tpm->context) esys.Finalize(&tpm->context);
    disconnect_tcti(&tpm->tcti);
    free(tpm);
}

// MARK: Indices

static TSS2_RC set_auth(coffer_tpm *tpm, ESYS_TR handle, const uint8_t *auth) {
    TPM2B_AUTH value = {.size = SIZE};
    memcpy(value.buffer, auth, SIZE);
    const TSS2_RC code = esys.TR_SetAuth(tpm->context, handle, &value);
    explicit_bzero(&value, sizeof value);
    return code;
}

// The shape is checked before any auth value is tried, since a wrong one for another program's index could count
// towards locking the whole TPM.
static coffer_tpm_result find(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, ESYS_TR *handle) {
    TSS2_RC code = esys.TR_FromTPMPublic(tpm->context, index, NONE, NONE, NONE, handle);
    if (plain(code) == TPM2_RC_HANDLE) return (coffer_tpm_result){coffer_tpm_not_ours, code};
    TPM2B_NV_PUBLIC *public = NULL;
    if (!code) code = esys.NV_ReadPublic(tpm->context, *handle, NONE, NONE, NONE, &public, NULL);
    if (code) return result(code);
    const bool fits =
        (public->nvPublic.attributes & ~TPMA_NV_WRITTEN) == INDEX_ATTRIBUTES && public->nvPublic.dataSize == SIZE;
    esys.Free(public);
    return fits ? result(set_auth(tpm, *handle, auth)) : (coffer_tpm_result){coffer_tpm_not_ours, 0};
}

static coffer_tpm_result read_index(coffer_tpm *tpm, ESYS_TR handle, uint8_t *secret) {
    TPM2B_MAX_NV_BUFFER *data = NULL;
    TSS2_RC code = hide(tpm, TPMA_SESSION_ENCRYPT);
    if (!code) code = esys.NV_Read(tpm->context, handle, handle, tpm->session, NONE, NONE, SIZE, 0, &data);
    if (code) return authorised(code, coffer_tpm_not_ours);
    if (data->size == SIZE) memcpy(secret, data->buffer, SIZE);
    else code = TSS2_ESYS_RC_MALFORMED_RESPONSE;
    explicit_bzero(data, sizeof *data);
    esys.Free(data);
    return result(code);
}

static coffer_tpm_result write_index(coffer_tpm *tpm, ESYS_TR handle, const uint8_t *secret) {
    TPM2B_MAX_NV_BUFFER data = {.size = SIZE};
    memcpy(data.buffer, secret, SIZE);
    TSS2_RC code = hide(tpm, TPMA_SESSION_DECRYPT);
    if (!code) code = esys.NV_Write(tpm->context, handle, handle, tpm->session, NONE, NONE, &data, 0);
    explicit_bzero(&data, sizeof data);
    return authorised(code, coffer_tpm_not_ours);
}

static coffer_tpm_result undefine(coffer_tpm *tpm, ESYS_TR handle) {
    TSS2_RC code = hide(tpm, 0);
    if (!code) code = esys.NV_UndefineSpace(tpm->context, ESYS_TR_RH_OWNER, handle, tpm->session, NONE, NONE);
    return authorised(code, coffer_tpm_owner_password);
}

coffer_tpm_result coffer_tpm_create(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, const uint8_t *secret) {
    const TPM2B_NV_PUBLIC public = {
        .nvPublic = {.nvIndex = index, .nameAlg = TPM2_ALG_SHA256, .attributes = INDEX_ATTRIBUTES, .dataSize = SIZE}};
    TPM2B_AUTH value = {.size = SIZE};
    memcpy(value.buffer, auth, SIZE);
    ESYS_TR handle = NONE;
    TSS2_RC code = hide(tpm, TPMA_SESSION_DECRYPT);
    if (!code) {
        code = esys.NV_DefineSpace(tpm->context, ESYS_TR_RH_OWNER, tpm->session, NONE, NONE, &value, &public, &handle);
    }
    explicit_bzero(&value, sizeof value);
    if (code) return authorised(code, coffer_tpm_owner_password);
    coffer_tpm_result written = result(set_auth(tpm, handle, auth));
    if (written.outcome == coffer_tpm_done) written = write_index(tpm, handle, secret);
    if (written.outcome != coffer_tpm_done) undefine(tpm, handle);
    return written;
}

coffer_tpm_result coffer_tpm_read(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, uint8_t *secret) {
    ESYS_TR handle;
    const coffer_tpm_result found = find(tpm, index, auth, &handle);
    return found.outcome == coffer_tpm_done ? read_index(tpm, handle, secret) : found;
}

coffer_tpm_result coffer_tpm_write(coffer_tpm *tpm, uint32_t index, const uint8_t *auth, const uint8_t *secret) {
    ESYS_TR handle;
    const coffer_tpm_result found = find(tpm, index, auth, &handle);
    return found.outcome == coffer_tpm_done ? write_index(tpm, handle, secret) : found;
}

coffer_tpm_result coffer_tpm_remove(coffer_tpm *tpm, uint32_t index, const uint8_t *auth) {
    ESYS_TR handle;
    uint8_t secret[SIZE];
    coffer_tpm_result proof = find(tpm, index, auth, &handle);
    if (proof.outcome == coffer_tpm_done) proof = read_index(tpm, handle, secret);
    explicit_bzero(secret, sizeof secret);
    // A TPM checks the auth value before it says that an index was never written.
    return proof.outcome == coffer_tpm_done || proof.outcome == coffer_tpm_unwritten ? undefine(tpm, handle) : proof;
}

// MARK: Signing

static bool copy_number(const TPM2B_ECC_PARAMETER *number, uint8_t *target) {
    if (number->size > SIZE) return false;
    memset(target, 0, SIZE);
    memcpy(target + SIZE - number->size, number->buffer, number->size);
    return true;
}

static TSS2_RC create_signer(
    coffer_tpm *tpm, const uint8_t *unique, const uint8_t *auth, ESYS_TR *key, TPM2B_PUBLIC **public) {
    // Every field goes into the key's derivation: a change here changes everybody's key.
    TPM2B_PUBLIC template = {.publicArea = {
        .type = TPM2_ALG_ECC,
        .nameAlg = TPM2_ALG_SHA256,
        .objectAttributes = KEY_ATTRIBUTES | TPMA_OBJECT_SIGN_ENCRYPT,
        .parameters.eccDetail = {
            .symmetric.algorithm = TPM2_ALG_NULL,
            .scheme = {.scheme = TPM2_ALG_ECDSA, .details.ecdsa.hashAlg = TPM2_ALG_SHA256},
            .curveID = TPM2_ECC_NIST_P256,
            .kdf.scheme = TPM2_ALG_NULL,
        },
        .unique.ecc.x.size = SIZE,
    }};
    TPM2B_SENSITIVE_CREATE sensitive = {.sensitive.userAuth.size = SIZE};
    memcpy(template.publicArea.unique.ecc.x.buffer, unique, SIZE);
    memcpy(sensitive.sensitive.userAuth.buffer, auth, SIZE);
    TSS2_RC code = hide(tpm, TPMA_SESSION_DECRYPT | TPMA_SESSION_ENCRYPT);
    if (!code) code = create_primary(tpm, ESYS_TR_RH_OWNER, tpm->session, &sensitive, &template, key, public);
    explicit_bzero(&sensitive, sizeof sensitive);
    explicit_bzero(&template, sizeof template);
    return code;
}

coffer_tpm_result coffer_tpm_sign(
    coffer_tpm *tpm, const uint8_t *unique, const uint8_t *auth, const uint8_t *digest, uint8_t *numbers) {
    ESYS_TR key;
    TPM2B_PUBLIC *public = NULL;
    TSS2_RC code = create_signer(tpm, unique, auth, &key, &public);
    if (code) return authorised(code, coffer_tpm_owner_password);

    const TPMT_SIG_SCHEME scheme = {.scheme = TPM2_ALG_NULL};  // The key's own.
    const TPMT_TK_HASHCHECK no_ticket = {.tag = TPM2_ST_HASHCHECK, .hierarchy = TPM2_RH_NULL};
    TPM2B_DIGEST hash = {.size = SIZE};
    memcpy(hash.buffer, digest, SIZE);
    TPMT_SIGNATURE *signature = NULL;
    code = set_auth(tpm, key, auth);
    if (!code) code = hide(tpm, TPMA_SESSION_DECRYPT);
    if (!code) code = esys.Sign(tpm->context, key, tpm->session, NONE, NONE, &hash, &scheme, &no_ticket, &signature);
    esys.FlushContext(tpm->context, key);
    if (!code) {
        const TPMS_ECC_POINT *point = &public->publicArea.unique.ecc;
        const TPMS_SIGNATURE_ECC *pair = &signature->signature.ecdsa;
        const bool fits = copy_number(&point->x, numbers) && copy_number(&point->y, numbers + SIZE) &&
                          copy_number(&pair->signatureR, numbers + 2 * SIZE) &&
                          copy_number(&pair->signatureS, numbers + 3 * SIZE);
        if (!fits) code = TSS2_ESYS_RC_MALFORMED_RESPONSE;
        esys.Free(signature);
    }
    esys.Free(public);
    return result(code);
}
