"""The study file as docs/study-file.md describes it, with none of Forest Lab's own code."""

import hashlib
import io
import json
import math
import zipfile

import numpy as np

MANIFEST = "forestlab-study.json"
TYPES = {"u8": "u1", "u16": "<u2", "u32": "<u4", "f32": "<f4", "f64": "<f8", "utf8": "u1"}


def unzipped(content):
    """Each member as parsed JSON or as a flat array."""
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {
            name: json.loads(file.read(name))
            if name.endswith(".json")
            else np.frombuffer(file.read(name), TYPES[name.rpartition(".")[2]]).copy()
            for name in file.namelist()
        }


def zipped(parts, reseal=True):
    """With `reseal`, the checksums match whatever was edited."""
    contents = {
        name: json.dumps(part).encode() if name.endswith(".json") else part.tobytes()
        for name, part in parts.items()
    }
    if reseal:
        del contents["checksums.json"]
        sums = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
        contents["checksums.json"] = json.dumps(sums).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, content in contents.items():
            file.writestr(name, content)
    return packed.getvalue()


def probabilities(parts, X):
    """Walks the stored arrays in plain Python, where a bad index raises."""
    columns, settings = parts[MANIFEST]["columns"], parts[MANIFEST]["settings"]
    levels = [len(feature["levels"] or ()) for feature in columns["features"]]
    counts, left = parts["trees/node_count.u32"].tolist(), parts["nodes/left.u32"].tolist()
    ranks = parts["trees/level_rank.f32"].reshape(len(counts), sum(levels))
    split_of = np.cumsum(np.array(left) > 0) - 1
    class_starts = np.concatenate([[0], np.cumsum(parts["nodes/class_count.u16"].astype(int))])

    def leaf(tree, row):
        root = node = sum(counts[:tree])
        while left[node] and parts["splits/collapse.f64"][split_of[node]] > settings["ccp_alpha"]:
            split = split_of[node]
            feature = int(parts["splits/feature.u32"][split])
            value = np.float32(row[feature])
            if levels[feature] and not math.isnan(value):
                value = ranks[tree, sum(levels[:feature]) + int(value)]
            if math.isnan(value):
                right = parts["splits/missing_right.u8"][split]
            else:
                right = value > parts["splits/threshold.f32"][split]
            node = root + left[node] + int(right)
        return node

    result = np.zeros((len(X), len(columns["classes"])))
    for tree in range(len(counts)):
        for index, row in enumerate(X):
            node = leaf(tree, row)
            present = slice(class_starts[node], class_starts[node + 1])
            classes = parts["classes/class.u16"][present]
            shares = parts["classes/share.f64"][present]
            if settings["voting"] == "hard":
                result[index, classes[shares.argmax()]] += 1
            else:
                result[index, classes] += shares
    return result / len(counts)
