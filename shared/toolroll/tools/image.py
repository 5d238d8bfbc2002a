"""`image_generation`: a function, so that the image is metered at its own code's rates."""

from toolroll.documents import limits
from toolroll.documents.tools import ImageGeneration
from toolroll.provider import media
from toolroll.tools import hosted
from toolroll.tools.kinds import Function, Json, Workbench, object_of

_SIZES: dict[str, media.Size] = {"square": "1024x1024", "landscape": "1536x1024", "portrait": "1024x1536"}


def build(entry: ImageGeneration) -> Function:
    hosted.require_provider()

    def run(arguments: Json, bench: Workbench) -> str:
        size = _SIZES[arguments.get("shape", "square")]
        file = bench.save_file("image.png", media.draw(entry.model, arguments["prompt"], bench.meter, size))
        return f"The image is saved as {file.id}, and attached to your answer."

    prompt = {"type": "string", "minLength": 1, "maxLength": 4000, "description": "What to draw, in detail."}
    parameters = object_of({"prompt": prompt}, optional={"shape": {"type": "string", "enum": list(_SIZES)}})
    [name] = entry.function_names()
    return Function(name, "Make an image from a description.", parameters, run, seconds=limits.IMAGE_SECONDS)
