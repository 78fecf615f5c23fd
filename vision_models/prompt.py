"""A request in the form that providers send."""

from io import BytesIO

import msgspec

from vision_models.messages import Request
from vision_models.pictures import on_white, opened
from vision_models.profile import Profile


def _png(data: bytes, longest_side: int) -> bytes:
    from PIL import Image

    with opened(data) as image:
        if image.format == "PNG" and max(image.size) <= longest_side and not image.has_transparency_data:
            return data
    flat = on_white(data)
    flat.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS, reducing_gap=None)
    file = BytesIO()
    flat.save(file, "PNG", compress_level=3)
    return file.getvalue()


def prepare(request: Request, profile: Profile) -> Request:
    system, schema = request.system, request.schema
    # msgspec and pydantic put the root among the definitions, where the services want an object.
    if schema and "$ref" in schema:
        schema = {**schema["$defs"][schema["$ref"].rpartition("/")[2]], "$defs": schema["$defs"]}
    if schema and not profile.structured_output:
        system += f"\n\nReply with JSON alone, in this JSON Schema: {msgspec.json.encode(schema).decode()}"
        schema = None
    images = tuple(_png(image, profile.image_size) for image in request.images)
    return Request(system.strip(), request.text, images, schema, request.cached, seed=request.seed)
