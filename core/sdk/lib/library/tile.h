// The softmax family and the norms work in float, on as many rows at a time as the temporary space holds.
#pragma once

#include "steps.h"

namespace aicore::sdk::library {

inline constexpr int64_t kNzWidth = 16;

/// What a function keeps in its temporary space for each row.
struct Needs {
  int64_t columns, matrices, statistics;
  /// A row may also be seen as this many shorter ones.
  int64_t parts = 1;

  int64_t bytes(int64_t rows) const {
    const int64_t all = rows * parts;
    return 4 * (matrices * rows * columns + (statistics + 1) * alignUp(all, 8) + 8 * alignUp(all, 8) +
                all * Steps::partialsPerRow(columns, Type::Float));
  }
};

/// Some rows of a call. A statistic has one float for each of them.
class Tile {
public:
  Tile(const Steps &steps, const Needs &needs, Rows rows, Scratch &scratch, bool isNz = false)
      : steps_(steps), all_(rows), isNz_(isNz) {
    const int64_t bytes = scratch.open(needs.bytes(1));
    most_ = rows.count;
    // Sixteen halves fill a block, so that many rows keep packed statistics aligned.
    while (needs.bytes(most_) > bytes) most_ = most_ > 16 ? (most_ - 1) / 16 * 16 : most_ - 1;
    const int64_t all = most_ * needs.parts, partials = Steps::partialsPerRow(rows.columns, Type::Float);
    for (int64_t i = 0; i < needs.matrices; ++i)
      matrices[i] = {scratch.take(Type::Float, most_ * rows.columns), rows.columns};
    for (int64_t i = 0; i < needs.statistics; ++i) statistics[i] = scratch.take(Type::Float, all);
    narrow_ = scratch.take(Type::Float, all);
    blocks_ = scratch.take(Type::Float, 8 * alignUp(all, 8));
    partials_ = {scratch.take(Type::Float, all * partials), partials};
  }

  View matrices[3];
  Tensor statistics[6];

  /// Moves on to the next rows, and the first time to the first.
  bool next() {
    first_ += rows_;
    rows_ = std::min(most_, all_.count - first_);
    return rows_ > 0;
  }

  const Steps &steps() const { return steps_; }
  int64_t firstRow() const { return first_; }
  int64_t rowCount() const { return rows_; }

  Tile inParts(int64_t parts) const {
    Tile finer = *this;
    finer.first_ *= parts;
    finer.rows_ *= parts;
    finer.all_.used = finer.all_.columns /= parts;
    return finer;
  }

  View of(const Tensor &matrix) const { return View(matrix, all_.columns).from(first_); }
  /// Where the float rows that end up in `dst` are worked on.
  View workspace(const Tensor &dst, int spare) const {
    return dst.type == Type::Float && !isNz_ ? of(dst) : matrices[spare];
  }

  View asFloat(const View &src, const View &spare) const {
    if (src.tensor.type == Type::Float) return src;
    move(spare, src);
    return spare;
  }

  /// These rows of a matrix, as floats that lie row by row.
  View fetch(const Tensor &src, const View &spare) const {
    if (!isNz_) return asFloat(of(src), spare);
    for (int64_t column = 0; column < all_.columns; column += kNzWidth)
      steps_.move({rows_, kNzWidth}, spare.from(0, column), fractalsAt(src, column));
    return spare;
  }
  void deliver(const Tensor &dst, const View &rows) const {
    if (!isNz_) return move(of(dst), rows);
    for (int64_t column = 0; column < all_.columns; column += kNzWidth)
      steps_.move({rows_, kNzWidth}, fractalsAt(dst, column), rows.from(0, column));
  }
  View fractalsAt(const Tensor &matrix, int64_t column) const {
    return View(after(matrix, column * all_.count), kNzWidth).from(first_);
  }

  void move(const View &dst, const View &src) const { steps_.move({rows_, all_.columns}, dst, src); }
  void onRows(const char *operation, const View &dst, const View &a, const View &b = {},
              bool skipsPadding = false) const {
    steps_.apply(operation, {rows_, skipsPadding ? all_.used : all_.columns}, dst, a, b);
  }
  void onStatistic(const char *operation, const Tensor &dst, const View &a, const View &b = {}) const {
    steps_.apply(operation, {1, rows_}, dst, a, b);
  }

  void reduce(ReduceType type, const Tensor &statistic, const View &src) const {
    steps_.reduceRows(type, statistic, src, {rows_, all_.used}, partials_);
  }
  void average(const Tensor &statistic, const View &src) const {
    reduce(ReduceType::SUM, statistic, src);
    onStatistic("Muls", statistic, statistic, constant(1 / static_cast<double>(all_.used)));
  }
  /// Lasts until the next spread or store.
  View spread(const Tensor &statistic) const { return steps_.spread(blocks_, statistic, rows_); }

  void load(const Tensor &statistic, const Tensor &src, bool isCompact) const {
    const Tensor packed = src.type == Type::Float ? statistic : as(narrow_, src.type);
    if (isCompact) steps_.moveElements(packed, after(src, first_), rows_);
    else steps_.takeColumn(packed, View(src, perBlock(src.type)).from(first_), rows_, 0);
    steps_.move({1, rows_}, statistic, packed);
  }

  /// From packed values that start again every `period` rows.
  void loadCycled(const Tensor &statistic, const Tensor &src, int64_t period) const {
    const Tensor packed = src.type == Type::Float ? statistic : as(narrow_, src.type);
    for (int64_t row = 0, count = 0; row < rows_; row += count) {
      const int64_t place = (first_ + row) % period;
      count = std::min(rows_ - row, period - place);
      steps_.moveElements(after(packed, row), after(src, place), count);
    }
    steps_.move({1, rows_}, statistic, packed);
  }

  void store(const Tensor *dst, const Tensor &statistic, bool isCompact) const {
    if (dst == nullptr) return;
    const Tensor packed = dst->type == Type::Float ? statistic : as(narrow_, dst->type);
    steps_.move({1, rows_}, packed, statistic);
    const int64_t width = perBlock(dst->type);
    if (isCompact) steps_.moveElements(after(*dst, first_), packed, rows_);
    else steps_.move({1, rows_ * width}, after(*dst, first_ * width), spread(packed).tensor);
  }

private:
  const Steps &steps_;
  Rows all_;
  bool isNz_;
  int64_t most_, first_ = 0, rows_ = 0;
  Tensor narrow_, blocks_;
  View partials_;
};

Tile tileOf(const Steps &steps, RowFunction function, Rows rows, Scratch scratch, const Tensor &src, const Tensor *dst,
            int64_t parts = 1, bool isNz = false);

} // namespace aicore::sdk::library
