"""Serves a Whisper and a vision model for the opt-in tests.

    python -P tests/support/small_models.py PORT SPEECH_MODEL VISION_MODEL

It needs torch, transformers, pillow, soundfile, scipy and aiohttp, in an environment of its own.
"""

import io
import sys
from base64 import b64decode


def serve(port, speech, vision):
    import soundfile
    from aiohttp import web
    from PIL import Image
    from scipy.signal import resample_poly
    from transformers import AutoModelForImageTextToText, AutoProcessor, pipeline

    whisper = pipeline("automatic-speech-recognition", speech)
    processor = AutoProcessor.from_pretrained(vision, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(vision, dtype="float32")

    def part_of(given):
        if given["type"] != "image_url":
            return given
        content = b64decode(given["image_url"]["url"].partition(",")[2])
        return {"type": "image", "image": Image.open(io.BytesIO(content)).convert("RGB")}

    async def transcribe(request):
        sound, rate = soundfile.read((await request.post())["file"].file, dtype="float32")
        return web.json_response({"text": whisper(resample_poly(sound, 16_000, rate))["text"]})

    async def complete(request):
        body = await request.json()
        for turn in body["messages"]:
            if isinstance(turn["content"], str):
                turn["content"] = [{"type": "text", "text": turn["content"]}]
            turn["content"] = [*map(part_of, turn["content"])]
        inputs = processor.apply_chat_template(
            body["messages"],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        )
        read = inputs["input_ids"].shape[1]
        written = model.generate(**inputs, max_new_tokens=body["max_tokens"])[0, read:]
        choice = {
            "message": {"content": processor.decode(written, skip_special_tokens=True)},
            "finish_reason": "length" if len(written) == body["max_tokens"] else "stop",
        }
        usage = {"prompt_tokens": read, "completion_tokens": len(written)}
        return web.json_response({"choices": [choice], "usage": usage})

    app = web.Application()
    app.router.add_post("/v1/audio/transcriptions", transcribe)
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, host="127.0.0.1", port=int(port))


if __name__ == "__main__":
    serve(*sys.argv[1:])
