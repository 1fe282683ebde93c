#ifndef COFFER_WORD_STEP_H
#define COFFER_WORD_STEP_H

#ifdef __cplusplus
extern "C" {
#endif

/// Moves a TessResultIterator to the next word from the left, and returns 0 at the end. Tesseract's own step works
/// out the reading order of mixed directions, for which it walks the page from its start at every word.
int coffer_next_word_from_left(void *iterator);

#ifdef __cplusplus
}
#endif

#endif
