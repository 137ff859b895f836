"""The Edit view: a model as a spreadsheet, or as a grid to paint on."""
