void reference(const half *q, const half *k, const half *v, float *o, int32_t queries, int32_t keys) {
  constexpr int64_t kHead = 64;
  const std::vector<float> qs(q, q + queries * kHead), ks(k, k + keys * kHead), vs(v, v + keys * kHead);
  for (int64_t query = 0; query < queries; ++query) {
    std::vector<double> sums(kHead);
    double total = 0;
    for (int64_t key = 0; key < keys; ++key) {
      double score = 0;
      for (int64_t i = 0; i < kHead; ++i) score += double(qs[query * kHead + i]) * double(ks[key * kHead + i]);
      const double weight = std::exp(score / 8);
      total += weight;
      for (int64_t i = 0; i < kHead; ++i) sums[i] += weight * double(vs[key * kHead + i]);
    }
    for (int64_t i = 0; i < kHead; ++i) o[query * kHead + i] = static_cast<float>(sums[i] / total);
  }
}
