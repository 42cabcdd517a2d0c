package com.example.ferry;

class NightTest extends CrossingContract {}
