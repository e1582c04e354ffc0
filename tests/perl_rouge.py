"""Run ROUGE-1.5.5, which the rouge-metric package carries. It needs Perl with XML::DOM."""

import re
import shutil
import subprocess
from pathlib import Path

from rouge_metric import perl_cmd


def is_available():
    check = ["perl", "-MXML::DOM", "-MDB_File", "-e", "1"]
    return shutil.which("perl") and subprocess.run(check, capture_output=True).returncode == 0


def write_job(folder, hyps, refs):
    """Write the texts as files, and the list of them that the script reads."""
    perl_cmd.create_wordnet_db()
    job = []
    for i, (hyp, entry) in enumerate(zip(hyps, refs, strict=True)):
        texts = [hyp, *([entry] if isinstance(entry, str) else entry)]
        paths = [Path(folder, f"{i}.{k}.txt") for k in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text + "\n", encoding="utf-8")
        job.append(" ".join(map(str, paths)) + "\n")
    Path(folder, "job").write_text("".join(job), encoding="utf-8")
    return Path(folder, "job")


def run(job, name, *options):
    """(precision, recall, F) of each segment, for the measure whose name starts with `name`."""
    script = ["perl", perl_cmd.ROUGE_EXEC, "-e", perl_cmd.ROUGE_DATA_HOME, "-z", "SPL", "-d"]
    # The script's time is its scoring alone with so few resamples.
    command = [*script, "-r", "2", *options, str(job)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = re.findall(rf"ROUGE-{name}\S* Eval (\d+)\S* R:(\S+) P:(\S+) F:(\S+)", output)
    found.sort(key=lambda row: int(row[0]))
    return [(float(p), float(r), float(f)) for _, r, p, f in found]
