const headingHeight = 46;

/**
 * Where each tile of a grid lies, by arithmetic alone.
 * @typedef {{title?: string, count: number}} Section
 * @typedef {{minWidth: number, gap: number, height: (width: number) => number}} Shape
 */
export class Layout {
  /** @type {(sections: Section[], shape: Shape, width: number) => Layout} */
  constructor(sections, { minWidth, gap, height }, width) {
    this.gap = gap;
    this.columns = Math.max(1, Math.floor((width + gap) / (minWidth + gap)));
    this.tileWidth = (width - gap * (this.columns - 1)) / this.columns;
    this.tileHeight = Math.round(height(this.tileWidth));
    this.pitch = this.tileHeight + gap;
    this.count = this.height = 0;
    this.sections = sections.map(({ title, count }) => {
      const tilesTop = this.height + (title ? headingHeight : 0);
      const section = { title, count, first: this.count, top: this.height, tilesTop };
      this.count += count;
      this.height = tilesTop + Math.ceil(count / this.columns) * this.pitch;
      return section;
    });
  }

  /** @type {(index: number) => {left: number, top: number}} */
  place(index) {
    const { first, tilesTop } = this.sections.findLast((section) => section.first <= index);
    const [row, column] = [Math.floor((index - first) / this.columns), (index - first) % this.columns];
    return { left: column * (this.tileWidth + this.gap), top: tilesTop + row * this.pitch };
  }

  /** @type {(y: number, column?: number) => number} The tile in the row at that height, or the nearest. */
  indexAt(y, column = 0) {
    const { first, count, tilesTop } = this.sections.findLast(({ top }) => top <= y) ?? this.sections[0];
    const row = Math.max(0, Math.floor((y - tilesTop) / this.pitch));
    return first + Math.min(count - 1, row * this.columns + column);
  }

  /** @type {(index: number, rows: number) => number} The tile that many rows further down, or up if negative. */
  below(index, rows) {
    const { left, top } = this.place(index);
    const y = top + rows * this.pitch + (rows > 0 ? 1 : -headingHeight + this.pitch - 1);
    return this.indexAt(y, Math.round(left / (this.tileWidth + this.gap)));
  }
}
