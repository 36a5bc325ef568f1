// A shared library for the programs beside it: it throws, and it has thread-local variables of every dynamic model.
#include <stdexcept>
#include <string>

extern "C" {
__thread int exported_count = 100;
static __thread int own_counts[3] = {1, 2, 3};
int plain_total;

int count_in_library(int index) { return plain_total += 1, ++exported_count + (own_counts[index] *= 2); }
}

double checked_ratio(double x, int divisor) {
  if (!divisor) throw std::domain_error("divided " + std::to_string(int(x)) + " by zero");
  return x / divisor;
}
