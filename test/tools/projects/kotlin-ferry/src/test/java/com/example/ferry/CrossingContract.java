package com.example.ferry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.ferry.fares.FareKt;
import java.util.List;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

abstract class CrossingContract {
  @Test
  void charges() {
    assertEquals(4, FareKt.fare(List.of(3, 30)));
  }

  @Test
  @Disabled("no tide table")
  void waitsForTheTide() {}
}
