from io import BytesIO

from PIL import Image

import chartmine
from storage.lake import Lake
from vision_models import Request


def numbered(count):
    return [Request("Be brief.", str(number)) for number in range(count)]


def texts(answers):
    return "".join(answer.text for answer in answers)


def picture(size=(64, 48), color="red", mode="RGB", file_format="PNG"):
    file = BytesIO()
    Image.new(mode, size, color).save(file, file_format)
    return file.getvalue()


def rows(folder, sql):
    Lake(str(folder), create=True)
    return chartmine.query(sql, lake=folder)


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
