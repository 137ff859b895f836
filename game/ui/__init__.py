"""Theme, layout, smooth drawing, widgets and charts. Nothing here knows of RL."""
