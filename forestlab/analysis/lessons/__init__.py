"""The Learn page's lessons. Each result holds every stop of its slider, with two lines about each.

Lessons on simulated patients take no model and hold nothing of a visitor's, so each is kept for
the life of the process.
"""
