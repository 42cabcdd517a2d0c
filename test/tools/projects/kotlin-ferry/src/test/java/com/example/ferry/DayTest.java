package com.example.ferry;

class DayTest extends CrossingContract {}
