"""The files that the window itself writes: pictures, and the log of unexpected errors."""

import os
import traceback
from datetime import datetime
from pathlib import Path

import pygame
from platformdirs import user_pictures_path

from learning.disk import data_folder, make_folder, replacing, unused_path


def save_picture(surface: pygame.Surface, name: str) -> Path:
    folder = data_folder() / "pictures" if os.environ.get("VALUELAB_HOME") else user_pictures_path()
    path = unused_path(make_folder(folder) / f"valuelab-{name}.png")
    with replacing(path) as file:
        pygame.image.save(surface, file, path.name)
    return path


def log_error(error: Exception) -> Path:
    path = make_folder(data_folder()) / "valuelab.log"
    with path.open("a", encoding="utf-8", errors="replace") as log:
        print(datetime.now().isoformat(" ", "seconds"), file=log)
        traceback.print_exception(error, file=log)
    return path
