void reference(const half *x, half *y) {
  for (int64_t i = 0; i < LENGTH; ++i) y[i] = std::max(static_cast<float>(x[i]), 0.0F);
}
