"""Whole simulated matches, shown in Chromium at every question: is all that matters in sight?"""
