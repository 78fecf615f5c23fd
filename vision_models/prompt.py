"""A request in the form that providers send."""

from io import BytesIO

import msgspec

from storage.records.failures import Cause, Refusal
from vision_models.messages import Request
from vision_models.profile import Profile


def _png(data: bytes, longest_side: int) -> bytes:
    from PIL import Image

    try:
        image = Image.open(BytesIO(data))
        if image.format == "PNG" and max(image.size) <= longest_side and not image.has_transparency_data:
            return data
        # Servers differ in what they put behind a transparent picture, and black hides a chart's text.
        flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Refusal(Cause.BAD_GRAPHIC, "an image for the model cannot be decoded") from None
    flat.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    file = BytesIO()
    flat.convert("RGB").save(file, "PNG", compress_level=3)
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
