"""Which logos Codabench can take."""

import io

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
ICON_WIDTH = 100  # Codabench scales the logo to this width, and fails if no row is left.


def logo_fault(data: bytes) -> str:
    """Why Codabench cannot take this logo, as the end of a sentence; or nothing."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
    except (OSError, Image.DecompressionBombError):
        return "is not a PNG, JPEG, GIF or WebP image"
    if image.mode == "CMYK":
        return "has CMYK colours"
    return "is too thin a strip" if image.height * ICON_WIDTH < image.width else ""
