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
