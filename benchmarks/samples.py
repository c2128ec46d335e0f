"""Write docs/samples from repotell's own repository, with no model: python benchmarks/samples.py"""

import re
from pathlib import Path

from harness import empty_home

from repotell import Workspace

ROOT = Path(__file__).parents[1]
QUESTION = "how is a job cancelled while the model is silent?"

if __name__ == "__main__":
    with empty_home(), Workspace(ROOT, model=None) as workspace:
        author = workspace.repository.git.text("log", "-1", "--format=%ae")
        samples = {
            "notes": workspace.notes(),
            "overview": workspace.overview(),
            "handover": workspace.handover(author, path="engine/ownership"),
            "answer": workspace.answer(QUESTION),
        }
    (ROOT / "docs/samples").mkdir(exist_ok=True)
    for name, document in samples.items():
        # Links start at the repository's root, and these files lie two folders down.
        text = re.sub(r"(?<=`\]\()(?!https?:)", "../../", document.markdown)
        (ROOT / f"docs/samples/{name}.md").write_text(text, "utf-8")
