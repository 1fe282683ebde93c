#include "CWordStep.h"

#include <tesseract/resultiterator.h>

int coffer_next_word_from_left(void *iterator) {
    return static_cast<tesseract::ResultIterator *>(iterator)->tesseract::PageIterator::Next(tesseract::RIL_WORD);
}
