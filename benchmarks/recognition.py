"""Time transcription beside a batched loop that calls each library directly.

Both sides read the audio files and decode them with a model that is already loaded.
misheard also hashes each file and stores each result, in an empty store.

The loop is a careful user's: like lengths share a batch, and FunASR's dither is off. Both sides
tell Whisper the language. With `--language detect` the libraries encode each clip twice, and
misheard once.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import soundfile
import torch

import misheard
from misheard.recognition.transcription import Transcriber

MODELS = ["transformers:openai/whisper-tiny", "transformers:facebook/wav2vec2-base-960h"]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def transformers_loop(name, settings):
    import transformers

    processor = transformers.AutoProcessor.from_pretrained(name)
    whisper = is_whisper("transformers", name)
    kind = transformers.AutoModelForSpeechSeq2Seq if whisper else transformers.AutoModelForCTC
    model = kind.from_pretrained(name, dtype="float32").to(DEVICE)

    @torch.inference_mode()
    def decode(clips):
        padding = "max_length" if whisper else "longest"
        inputs = processor(clips, sampling_rate=16000, padding=padding, return_tensors="pt")
        if whisper:
            ids = model.generate(**inputs.to(DEVICE), **settings)
            return processor.batch_decode(ids, skip_special_tokens=True)
        return processor.batch_decode(model(**inputs.to(DEVICE)).logits.argmax(-1))

    return decode


def faster_whisper_loop(name, settings):
    from faster_whisper import WhisperModel

    model = WhisperModel(name)  # it has no call that takes several clips
    return lambda clips: [
        "".join(part.text for part in model.transcribe(clip, temperature=0, **settings)[0])
        for clip in clips
    ]


def funasr_loop(name, settings):
    from funasr import AutoModel

    quiet = {"disable_update": True, "disable_pbar": True, "trust_remote_code": False}
    where = {"device": DEVICE, "ncpu": torch.get_num_threads()}
    model = AutoModel(model=name, frontend_conf={"dither": 0.0}, **where, **quiet)
    return lambda clips: [result["text"] for result in model.generate(clips, batch_size=len(clips))]


LOOPS = {
    "transformers": transformers_loop,
    "faster-whisper": faster_whisper_loop,
    "funasr": funasr_loop,
}


def is_whisper(backend, name):
    if backend != "transformers":
        return backend == "faster-whisper"
    import transformers

    return transformers.AutoConfig.from_pretrained(name).model_type == "whisper"


def timed(function, *arguments):
    """Seconds on the clock and of processor time, and the result."""
    start, used = time.perf_counter(), time.process_time()
    result = function(*arguments)
    return time.perf_counter() - start, time.process_time() - used, result


def directly(decode, paths, size):
    paths, texts = sorted(paths, key=lambda path: -path.stat().st_size), []
    for first in range(0, len(paths), size):
        batch = paths[first : first + size]
        texts += decode([soundfile.read(path, dtype="float32")[0] for path in batch])
    return dict(zip((p.stem for p in paths), texts, strict=True))


def through_misheard(model, settings, paths):
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "wav.scp")
        listing.write_text("".join(f"{path.stem} {path.resolve()}\n" for path in paths))
        with Transcriber(model, cache=Path(folder, "store")) as runner:
            runner.check(settings)
            return timed(lambda: runner.transcribe(listing, settings=settings))


def main():
    data = Path(os.environ.get("MISHEARD_DATA", "."), "audio", "librispeech-test-other")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS, metavar="BACKEND:NAME")
    parser.add_argument("--audio", type=Path, default=data, help="16 kHz clips and their ref.txt")
    parser.add_argument("--clips", type=int, help="use only this many")
    parser.add_argument("--batch-size", type=int, default=8, help="of the direct loop")
    parser.add_argument("--repeats", type=int, default=1, help="the best time is shown")
    parser.add_argument("--language", default="en", help="for Whisper: a code, or detect")
    args = parser.parse_args()
    if not (args.audio / "ref.txt").is_file():
        parser.error(f"{args.audio} has no ref.txt; set MISHEARD_DATA, or give --audio")

    paths = sorted(p for p in args.audio.iterdir() if p.suffix in (".flac", ".wav"))[: args.clips]
    references = misheard.read(args.audio / "ref.txt")
    references = {path.stem: references[path.stem] for path in paths}
    seconds = sum(soundfile.info(path).duration for path in paths)
    print(f"{len(paths)} clips, {seconds:.0f} s, {DEVICE}, {torch.get_num_threads()} threads\n")
    print("| Model | Called | Seconds | CPU seconds | Audio seconds a second | Error rate |")
    print("| --- | --- | --- | --- | --- | --- |")
    for model in args.models:
        backend, _, name = model.partition(":")
        runs = {"directly": [], "through misheard": []}
        with redirect_stdout(sys.stderr):
            told = args.language != "detect" and is_whisper(backend, name)
            settings = {"language": args.language} if told else {}
            decode = LOOPS[backend](name, settings)
            directly(decode, paths[:1], 1)  # warms the library for both sides
            for _ in range(args.repeats):
                runs["directly"].append(timed(directly, decode, paths, args.batch_size))
                runs["through misheard"].append(through_misheard(model, settings, paths))
        for way, results in runs.items():
            taken, used, texts = min(results, key=lambda result: result[0])
            rate = misheard.score(references, texts).rate
            times = f"{taken:.2f} | {used:.2f} | {seconds / taken:.1f}"
            print(f"| {model} | {way} | {times} | {rate:.2%} |")


if __name__ == "__main__":
    main()
