package com.example.tolls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TollTest {
    @Test
    void lorry() {
        assertEquals(600, Toll.cents(4, 20));
    }

    @Test
    @Disabled("night rates are not agreed")
    void night() {
        assertTrue(Toll.isFree(3));
    }

    @Test
    void camera() {
        assumeTrue(System.getenv("TOLLS_CAMERA") != null, "no camera is connected");
        assertEquals(150, Toll.cents(2, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 9})
    void axles(int axles) {
        assumeTrue(axles < 9);
        assertTrue(Toll.cents(axles, 10) > 0);
    }

    @Nested
    class Passes {
        @Test
        void used() {
            assertTrue(new Toll.Pass().use() > 0);
        }

        @Test
        @Disabled
        void expired() {
            assertEquals(9, new Toll.Pass().use());
        }
    }
}
