#include "CPAM.h"

#include <CLoader.h>
#include <security/pam_appl.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(each) each(start_confdir) each(authenticate) each(acct_mgmt) each(get_item) each(end)

#define DECLARE(name) __typeof__(pam_##name) *name;
static struct { FUNCTIONS(DECLARE) } pam;
#define SYMBOL(name) {"pam_" #name, &pam.name},

// Global, since some modules count on the program having linked libpam.
bool coffer_pam_load(void) {
    static const coffer_symbol symbols[] = {FUNCTIONS(SYMBOL){NULL}};
    static coffer_library library = {"libpam.so.0", RTLD_NOW | RTLD_GLOBAL, symbols};
    return coffer_load(&library);
}

typedef struct {
    coffer_pam_request request;
    bool has_given_up;
} conversation;

static bool answer(conversation *self, const struct pam_message *message, struct pam_response *response) {
    const coffer_pam_request *request = &self->request;
    const char *text = message->msg ? message->msg : "";
    switch (message->msg_style) {
    case PAM_TEXT_INFO:
    case PAM_ERROR_MSG: request->converse(request->context, coffer_pam_notice, text); return true;
    case PAM_PROMPT_ECHO_OFF: response->resp = request->converse(request->context, coffer_pam_secret, text); break;
    case PAM_PROMPT_ECHO_ON: response->resp = request->converse(request->context, coffer_pam_visible, text); break;
    default: return false;
    }
    self->has_given_up = !response->resp;
    return response->resp;
}

static int converse(int count, const struct pam_message **messages, struct pam_response **result, void *state) {
    conversation *self = state;
    if (count <= 0 || count > PAM_MAX_NUM_MSG || self->has_given_up) return PAM_CONV_ERR;
    struct pam_response *responses = calloc((size_t)count, sizeof *responses);
    if (!responses) return PAM_BUF_ERR;
    int answered = 0;
    while (answered < count && answer(self, messages[answered], &responses[answered])) answered++;
    if (answered == count && result) {
        *result = responses;
        return PAM_SUCCESS;
    }
    for (int each = 0; each < answered; each++) {
        if (responses[each].resp) explicit_bzero(responses[each].resp, strlen(responses[each].resp));
        free(responses[each].resp);
    }
    free(responses);
    return answered == count ? PAM_SUCCESS : PAM_CONV_ERR;
}

static int check(pam_handle_t *handle, const coffer_pam_request *request) {
    int code = pam.authenticate(handle, PAM_DISALLOW_NULL_AUTHTOK);
    if (code == PAM_SUCCESS && request->checks_account) {
        code = pam.acct_mgmt(handle, 0);
        // A password that is due for a change still shows who is there.
        if (code == PAM_NEW_AUTHTOK_REQD) code = PAM_SUCCESS;
    }
    if (code != PAM_SUCCESS) return code;
    // A module may change whom it authenticates.
    const void *user = NULL;
    const bool is_same = pam.get_item(handle, PAM_USER, &user) == PAM_SUCCESS && user && !strcmp(user, request->user);
    return is_same ? PAM_SUCCESS : PAM_AUTH_ERR;
}

coffer_pam_outcome coffer_pam_authenticate(coffer_pam_request request) {
    if (!coffer_pam_load()) return coffer_pam_no_library;

    conversation self = {request, false};
    const struct pam_conv callback = {converse, &self};
    const char *folder = *request.folder ? request.folder : NULL;
    pam_handle_t *handle = NULL;
    if (pam.start_confdir(request.service, request.user, &callback, folder, &handle)) return coffer_pam_broken;
    const int code = check(handle, &request);
    pam.end(handle, code);
    if (self.has_given_up) return coffer_pam_refused;
    switch (code) {
    case PAM_SUCCESS: return coffer_pam_passed;
    case PAM_AUTHINFO_UNAVAIL: return coffer_pam_unavailable;
    case PAM_OPEN_ERR:
    case PAM_SYMBOL_ERR:
    case PAM_SERVICE_ERR:
    case PAM_MODULE_UNKNOWN: return coffer_pam_broken;
    default: return coffer_pam_refused;
    }
}
