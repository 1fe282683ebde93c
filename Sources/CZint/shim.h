#include <zint.h>

// Swift sees the matrix as a tuple of tuples, which it cannot index.
static inline int coffer_zint_is_dark(const struct zint_symbol *symbol, int row, int column) {
    return symbol->encoded_data[row][column / 8] >> (column % 8) & 1;
}
