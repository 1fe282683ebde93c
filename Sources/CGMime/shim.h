#include <gmime/gmime.h>

// The casts are macros, which Swift does not import. Each gives NULL for an object of another type.
static inline GMimeMultipart *coffer_mime_multipart(GMimeObject *object) {
    return GMIME_IS_MULTIPART(object) ? GMIME_MULTIPART(object) : NULL;
}
static inline GMimePart *coffer_mime_leaf(GMimeObject *object) {
    return GMIME_IS_PART(object) ? GMIME_PART(object) : NULL;
}
static inline GMimeMessage *coffer_mime_enclosed(GMimeObject *object) {
    return GMIME_IS_MESSAGE_PART(object) ? g_mime_message_part_get_message(GMIME_MESSAGE_PART(object)) : NULL;
}
static inline GMimeObject *coffer_mime_object(GMimeMessage *message) { return GMIME_OBJECT(message); }
static inline const char *coffer_mime_address(InternetAddress *address) {
    return INTERNET_ADDRESS_IS_MAILBOX(address) ? internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(address))
                                                : NULL;
}
static inline GByteArray *coffer_mime_written(GMimeStream *memory) {
    return g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(memory));
}

static inline void coffer_mime_disown(GMimeStream *memory) {
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(memory), FALSE);
}
static inline size_t coffer_mime_counted(GMimeStream *null) { return GMIME_STREAM_NULL(null)->written; }
static inline const char *coffer_mime_ascii_address(InternetAddress *address) {
    return INTERNET_ADDRESS_IS_MAILBOX(address)
               ? internet_address_mailbox_get_idn_addr(INTERNET_ADDRESS_MAILBOX(address))
               : NULL;
}
static inline GMimeObject *coffer_mime_note(const char *text) {
    GMimeTextPart *note = g_mime_text_part_new_with_subtype("plain");
    g_mime_text_part_set_text(note, text);
    g_mime_part_set_content_encoding(GMIME_PART(note), GMIME_CONTENT_ENCODING_BASE64);
    return GMIME_OBJECT(note);
}
