// Shorter paths through Tesseract, which give the same results.
#ifndef COFFER_TESSERACT_PATHS_H
#define COFFER_TESSERACT_PATHS_H

#ifdef __cplusplus
extern "C" {
#endif

/// Moves a TessResultIterator to the next word from the left, and returns 0 at the end. Tesseract's own step works
/// out the reading order of mixed directions, for which it walks the page from its start at every word.
int coffer_next_word_from_left(void *iterator);

/// The word at a TessResultIterator, without that walk. TessDeleteText frees it.
char *coffer_word_from_left(void *iterator);

#ifdef __cplusplus
}
#endif

#endif
