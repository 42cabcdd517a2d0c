package com.example.ferry.fares

fun fare(ages: List<Int>): Int {
    if (ages.isEmpty()) {
        return 0
    }
    return ages.filter { it > 5 }.map { if (it < 18) 2 else 4 }.sum()
}

fun refund(paid: Int): Int {
    return paid - 1
}
