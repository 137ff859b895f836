"""Editing a model. An edit is a function from a `Draft` to a new one; a `History` applies them.

States and actions are given by index. An edit that makes no sense raises `InputError`; one that
merely leaves a row short of 1 gives a draft that says so.
"""
