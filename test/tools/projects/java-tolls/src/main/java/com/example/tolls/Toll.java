package com.example.tolls;

public class Toll {
    public static int cents(int axles, int tonnes) {
        if (axles > 2 && tonnes > 7) {
            return 400 + tonnes * 10;
        }
        return 150;
    }

    public static boolean isFree(int hour) {
        return hour < 5;
    }

    public static class Pass {
        private int trips = 10;

        public int use() {
            trips = trips - 1;
            return trips;
        }
    }
}
