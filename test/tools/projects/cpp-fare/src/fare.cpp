#include "fare.h"

int fare(int zones, bool child) {
  if (zones > 3 && !child) {
    return 9;
  }
  if (child) {
    return larger(zones / 2, 1);
  }
  return static_cast<int>(larger(zones * 1.5, 2.0));
}

int refund(int paid) {
  return paid - 1;
}

int main() {
  return fare(2, true) + fare(2, false) == 4 ? 0 : 1;
}
