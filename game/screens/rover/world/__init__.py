"""Draws any model as a line, a grid, a graph or a chart. `drawing.draw_world` is the way in."""
