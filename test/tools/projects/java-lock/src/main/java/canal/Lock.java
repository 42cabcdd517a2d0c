package canal;

class Lock {
  int minutes(int metres) {
    if (metres < 0) return 0;
    if (metres > 9) {
      return 60;
    }
    return metres * 4;
  }

  void drain() {}
}
