"""Import SmolLM2-135M-Instruct into the Ollama at OLLAMA_HOST as `smollm2-test`, and save it as a GGUF file.

usage: python .ci/tiny_model.py OUT.gguf
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gguf
from gguf.scripts.gguf_new_metadata import MetadataDetails, copy_with_new_metadata
from huggingface_hub import hf_hub_download

SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "model.safetensors", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json")
CHATML = '''
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
'''


def ollama(*args: str) -> str:
    done = subprocess.run(["ollama", *args], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr[-500:])
    return done.stdout


def create(name: str, modelfile: str, folder: Path) -> None:
    (folder / "Modelfile").write_text(modelfile)
    ollama("create", name, "--file", str(folder / "Modelfile"))


def main(output: Path) -> None:
    for _ in range(60):
        if subprocess.run(["ollama", "list"], capture_output=True).returncode == 0:
            break
        time.sleep(0.5)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "weights").mkdir()
        for name in FILES:  # copies, since Ollama will not follow the cache's links
            (folder / "weights" / name).write_bytes(Path(hf_hub_download(SOURCE, name)).read_bytes())
        create("converted", "FROM ./weights\n", folder)
        (blob,) = re.findall(r"(?m)^FROM (.+)$", ollama("show", "--modelfile", "converted"))
        # Ollama's conversion names the wrong pre-tokenizer for this model.
        reader = gguf.GGUFReader(blob)
        corrected = {"tokenizer.ggml.pre": MetadataDetails(gguf.GGUFValueType.STRING, "smollm")}
        copy_with_new_metadata(reader, gguf.GGUFWriter(output, "llama", endianess=reader.endianess), corrected, [])
        create("smollm2-test", f"FROM {output}{CHATML}", folder)
        ollama("rm", "converted")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
