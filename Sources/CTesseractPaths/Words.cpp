#include "CTesseractPaths.h"

#include <tesseract/resultiterator.h>

int coffer_next_word_from_left(void *iterator) {
    return static_cast<tesseract::ResultIterator *>(iterator)->tesseract::PageIterator::Next(tesseract::RIL_WORD);
}

char *coffer_word_from_left(void *iterator) {
    auto *words = static_cast<tesseract::ResultIterator *>(iterator);
    return words->tesseract::LTRResultIterator::GetUTF8Text(tesseract::RIL_WORD);
}
